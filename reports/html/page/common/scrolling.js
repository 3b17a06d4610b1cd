// Keeps the reader's place. The browser cannot: it scrolls before a view has been drawn.

// The address changes a moment before the view does, and `isDrawn` says whether they agree.
function rememberScrolling(isDrawn) {
  history.scrollRestoration = "manual";
  const remember = () => {
    if (isDrawn() && history.state?.scroll !== scrollY) noteInHistory({ scroll: scrollY });
  };
  // A click or a key may leave the view before its scrolling has ended.
  for (const event of ["scrollend", "click", "keydown"]) addEventListener(event, remember, true);
}

// `lengthen` adds to a page that is drawn bit by bit, and says whether there was more.
function scrollBackTo(position, lengthen) {
  document.body.style.minHeight = "";
  while (
    position > 0 &&
    document.documentElement.scrollHeight < position + innerHeight &&
    lengthen?.()
  );
  scrollTo(0, position);
}

// A page that got shorter would scroll, and take the control from under the pointer.
function keepingPlace(redraw) {
  const focused = document.activeElement;
  document.body.style.minHeight = `${scrollY + innerHeight}px`;
  redraw();
  if (!focused.isConnected) byId(focused.id)?.focus({ preventScroll: true });
}
