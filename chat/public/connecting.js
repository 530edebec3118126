// On a saved conversation Chainlit starts two connections, the first for a new one, and keeps whichever opens last.
// Each waits for a request that sets a cookie for proxies. Answers out of order would leave the page spinning for good.
// Nothing here reads that cookie, so both are answered at once. (A Response would read its body in a later task.)
const theirs = window.fetch;
const answer = { ok: true, json: async () => ({}) };

window.fetch = async (address, options) => (`${address}`.endsWith("/set-session-cookie") ? answer : theirs(address, options));
