// Chainlit compiles this file again whenever a message is sent. The components live in ../main.js and so keep their
// identity: React updates them in place, and nothing is remounted.
import { Dialog, DialogPortal } from "@/components/ui/dialog";

// `import *` would copy thousands of icons each time, for every reply on the page.
const icons = require("lucide-react");

export default window.talewright({ React, Dialog, DialogPortal, icons }, props, { sendUserMessage });
