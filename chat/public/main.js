// Runs before Chainlit's app.
import { startModelBar } from "./models.js";
import { adopt, h } from "./react.js";
import { receive } from "./state.js";
import { Photos, Reply } from "./turn.js";

// What Chainlit's own page sets in inline scripts.
window.global = window;
window.transports = ["websocket"];
localStorage["vite-ui-theme"] ??= "system";

const views = { Photos, Reply };

window.talewright = (React, props, actions) => {
  adopt(React);
  return h(views[props.view], { ...props, ...actions });
};

window.addEventListener("message", (event) => {
  // Chainlit would send every window message back to the server.
  event.stopImmediatePropagation();
  const news = event.source === window && event.data?.talewright;
  if (news === "deleted") location.replace("/");
  else if (news) receive(event.data.turn, news);
});

// Until it is sent, the composer shows the file itself, and most browsers cannot show HEIC or TIFF.
const standIn = ({ target }) => {
  if (target.matches?.('#attachments img[src^="blob:"]')) target.src = "/public/photo.svg";
};
document.addEventListener("error", standIn, true);

startModelBar();
