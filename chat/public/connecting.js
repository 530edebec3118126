// Two races in Chainlit's page would leave a saved conversation spinning for good.

// It starts two connections, the first for a new conversation, and keeps whichever opens last. Each waits for a request
// that sets a cookie for proxies. Nothing here reads that cookie, so both are answered at once, and so in order.
// (A Response would read its body in a later task.)
const plainFetch = window.fetch;
const answer = { ok: true, json: async () => ({}) };

window.fetch = async (address, options) => (`${address}`.endsWith("/set-session-cookie") ? answer : plainFetch(address, options));

// A sidebar that is opened while the socket connects wipes the conversation's id from its greeting.
const plainSend = WebSocket.prototype.send;
const CONNECT = "40";

WebSocket.prototype.send = function (data) {
  const conversation = location.pathname.match(/^\/thread\/([\w-]{1,64})$/)?.[1];
  if (conversation && typeof data === "string" && data.startsWith(`${CONNECT}{`)) {
    const auth = JSON.parse(data.slice(CONNECT.length));
    data = CONNECT + JSON.stringify({ ...auth, threadId: auth.threadId || conversation });
  }
  plainSend.call(this, data);
};
