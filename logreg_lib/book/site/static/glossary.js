// The meaning of a term, shown beside it by hover, tap or keyboard.

(() => {
  const GRACE_MS = 200; // for the pointer to cross from the term to its card
  const card = Object.assign(document.createElement("div"), { id: "meaning", role: "tooltip", hidden: true });
  document.querySelector("main").append(card);
  let shown = null;
  let leaving;

  function hide() {
    shown?.removeAttribute("aria-describedby");
    shown = null;
    card.hidden = true;
  }

  function show(term) {
    clearTimeout(leaving);
    hide();
    shown = term;
    const name = Object.assign(document.createElement("a"), { href: term.href, textContent: term.dataset.term, tabIndex: -1 });
    card.replaceChildren(name, " ", term.dataset.meaning);
    card.hidden = false;
    term.setAttribute("aria-describedby", card.id);
    const { left, top, bottom } = term.getBoundingClientRect();
    const room = document.documentElement.clientWidth - card.offsetWidth - 8;
    const fitsBelow = bottom + card.offsetHeight + 12 < innerHeight;
    card.style.left = `${scrollX + Math.max(8, Math.min(left - 16, room))}px`;
    card.style.top = `${scrollY + (fitsBelow ? bottom + 6 : top - card.offsetHeight - 6)}px`;
  }

  const byMouse = (act) => (event) => event.pointerType === "mouse" && act();
  const leave = byMouse(() => (leaving = setTimeout(hide, GRACE_MS)));
  for (const term of document.querySelectorAll("a.term")) {
    term.addEventListener("pointerenter", byMouse(() => show(term)));
    term.addEventListener("pointerleave", leave);
    term.addEventListener("focus", () => term.matches(":focus-visible") && show(term));
    term.addEventListener("blur", () => shown === term && !card.matches(":hover") && hide());
    // A finger cannot hover, so its first tap shows the card, and only a second follows the link.
    term.addEventListener("click", (event) => {
      if (shown === term) return;
      event.preventDefault();
      show(term);
    });
  }
  card.addEventListener("pointerenter", () => clearTimeout(leaving));
  card.addEventListener("pointerleave", leave);
  addEventListener("pointerdown", (event) => event.target.closest("a.term, #meaning") || hide());
  addEventListener("keydown", (event) => event.key === "Escape" && hide());
  addEventListener("resize", hide);
})();
