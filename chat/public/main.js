// Runs before Chainlit's app.
import { importer } from "./archive.js";
import "./connecting.js";
import { startModelBar } from "./models.js";
import { noteProcess } from "./moved.js";
import { Panel } from "./panel.js";
import { adopt, h } from "./react.js";
import { hasUnsavedText, receive } from "./state.js";
import { Fold, Photos, Reply } from "./turn.js";

// What Chainlit's own page sets in inline scripts.
window.global = window;
window.transports = ["websocket"];
localStorage["vite-ui-theme"] ??= "system";

const views = { Fold, Panel, Photos, Reply };

window.talewright = (theirs, props, actions) => {
  adopt(theirs);
  return h(views[props.view], { ...props, ...actions });
};

window.addEventListener("message", (event) => {
  // Chainlit would send every window message back to the server.
  event.stopImmediatePropagation();
  if (event.source !== window) return;
  const news = event.data?.talewright;
  if (event.data?.process) noteProcess(event.data.process);
  if (news === "deleted") location.replace("/");
  else if (news) receive(event.data.turn, news);
});

// Until it is sent, the composer shows the file itself, and most browsers cannot show HEIC or TIFF.
const standIn = ({ target }) => {
  if (target.matches?.('#attachments img[src^="blob:"]')) target.src = "/public/photo.svg";
};
document.addEventListener("error", standIn, true);

window.addEventListener("beforeunload", (event) => hasUnsavedText() && event.preventDefault());

// Chainlit has no slot for the one, and no label on the other.
new MutationObserver(() => {
  const sidebar = document.querySelector('[data-sidebar="content"]');
  if (sidebar && sidebar.nextSibling !== importer) sidebar.after(importer);
  for (const pencil of document.querySelectorAll(".edit-message:not([aria-label])")) pencil.ariaLabel = "Edit this message";
}).observe(document.body, { childList: true, subtree: true });

startModelBar();
