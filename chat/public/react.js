// Chainlit's React, and the few of its parts that we use, reach us only through a custom element.
export let React;
let parts;

export const adopt = (theirs) => {
  parts = theirs;
  React = theirs.React;
};

export const h = (...what) => React.createElement(...what);

export const icon = (name) => h(parts.icons[name], { size: 16, "aria-hidden": true });

// Draws one element elsewhere in the page. Elements are given no react-dom; a dialog's portal is the same thing.
export const portal = (child, container) =>
  h(parts.Dialog, { open: true, modal: false }, h(parts.DialogPortal, { container }, child));
