// Who is signed in to a shared server (see server/login.py).
import { fetched } from "./common.js";
import { el } from "./dom.js";

const name = el("b", { dir: "auto" });
const problem = el("span", { className: "tw-problem", role: "alert" });
const button = el("button", { className: "tw-link", onclick: signOut }, "Sign out");
export const account = el("div", { id: "tw-account", hidden: true }, "Signed in as ", name, ". ", button, " ", problem);
let leaving = false;

async function signOut() {
  try {
    await fetched("/logout", {});
    location.assign("/login");
  } catch (error) {
    problem.textContent = `You are still signed in. ${error.message}`;
  }
}

// When the session has ended, or somebody else has signed in, the page must not go on showing these stories.
export function noteAccount(now) {
  if (now && account.hidden) {
    name.textContent = now;
    account.hidden = false;
  } else if (!account.hidden && now !== name.textContent && !leaving) {
    leaving = true; // Once: whoever has unsaved text may choose to stay and copy it.
    location.assign(now ? "/" : location.pathname);
  }
}
