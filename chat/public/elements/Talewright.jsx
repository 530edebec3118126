// Chainlit compiles this file again whenever a message is sent. The components live in ../main.js and so keep their
// identity: React updates them in place, and nothing is remounted.
export default window.talewright(React, props, { sendUserMessage });
