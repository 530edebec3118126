// Chainlit's React reaches us only through a custom element.
export let React;

export const adopt = (theirs) => {
  React = theirs;
};

export const h = (...parts) => React.createElement(...parts);
