// Finding one's way on a page: the contents, folds, and boxes that scroll.

// Open every fold around an element, and bring it into view once the page has stopped growing.
async function reveal(element, block = "start") {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  element.scrollIntoView({ block });
  let moved = false;
  for (const kind of ["wheel", "touchmove", "keydown", "pointerdown"]) {
    addEventListener(kind, () => (moved = true), { once: true, passive: true });
  }
  if (document.readyState !== "complete") await new Promise((done) => addEventListener("load", done));
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  if (!moved) element.scrollIntoView({ block });
}

(() => {
  const contents = document.getElementById("contents");
  contents.addEventListener("click", (event) => {
    if (event.target.closest("a") && contents.matches(":popover-open")) contents.hidePopover();
  });

  function showPlace() {
    const current = contents.querySelector("[aria-current=page]");
    if (current) contents.scrollTop = current.offsetTop - contents.clientHeight / 3;
  }
  showPlace();
  contents.addEventListener("toggle", showPlace);

  const links = [...contents.querySelectorAll(".sections a")];
  const reading = new IntersectionObserver(
    (changes) => {
      for (const { target, isIntersecting } of changes) {
        links.find((link) => link.hash === `#${target.id}`).classList.toggle("reading", isIntersecting);
      }
    },
    { rootMargin: "-25% 0px -75%" },
  );
  for (const link of links) reading.observe(document.getElementById(link.hash.slice(1)));

  function revealTarget() {
    const target = document.getElementById(location.hash.slice(1));
    if (target) reveal(target);
  }
  addEventListener("hashchange", revealTarget);
  // After a reload or Back, the browser returns to where the reader was.
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") revealTarget();

  // A box that scrolls sideways must be within reach of the keyboard.
  const overflow = new ResizeObserver((changes) => {
    for (const { target } of changes) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
      else target.removeAttribute("tabindex");
    }
  });
  for (const box of document.querySelectorAll("article :is(pre, .table-frame, div.math, .text_html)")) {
    overflow.observe(box);
    document.fonts.addEventListener("loadingdone", () => (overflow.unobserve(box), overflow.observe(box)));
  }
})();
