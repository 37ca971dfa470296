// Ways to move a figure's slider: Play, Back and Next, and a finger.

(() => {
  const SLOP_PX = 8; // how far a finger goes before we can tell a drag from a scroll

  function moveTo(input, position) {
    input.value = position;
    input.dispatchEvent(new Event("input"));
  }

  // Play starts from the first position, unless the reader has moved the slider or paused it.
  function connectPlay(button, input) {
    let timer = null;
    let moved = false;
    function setTimer(next) {
      clearTimeout(timer);
      timer = next;
      button.textContent = timer ? "Pause" : "Play";
      button.setAttribute("aria-label", `${button.textContent}: ${input.labels[0].textContent}`);
    }
    function show(position) {
      moveTo(input, position);
      if (input.value !== input.max) setTimer(setTimeout(show, 1000 * button.dataset.seconds, position + 1));
    }
    button.addEventListener("click", () => {
      if (timer) setTimer(null);
      else show(moved && input.value !== input.max ? input.valueAsNumber : 0);
    });
    input.addEventListener("input", () => {
      moved = true;
      setTimer(null);
    });
  }

  // At either end a button is dimmed but keeps the focus, so that the arrow keys go on working.
  function connectStep(button, input) {
    const move = Number(button.dataset.move);
    const dim = () => button.setAttribute("aria-disabled", input.value === (move > 0 ? input.max : input.min));
    button.addEventListener("click", () => moveTo(input, input.valueAsNumber + move));
    button.addEventListener("keydown", (event) => {
      const arrow = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (arrow && !event.altKey && !event.metaKey) moveTo(input, input.valueAsNumber + arrow);
    });
    input.addEventListener("input", dim);
    dim();
  }

  // A browser moves a slider as soon as it is touched. Hold it until the touch is a tap or a drag.
  function ignoreScrolls(input) {
    let touch = null;
    function release() {
      const { wanted, held } = touch;
      touch = null;
      if (wanted !== held) moveTo(input, wanted);
    }
    const listen = (kind, listener) => input.parentElement.addEventListener(kind, listener, { capture: true, passive: true });
    listen("pointerdown", ({ target, pointerType, clientX, clientY }) => {
      const start = { x: clientX, y: clientY, held: input.value, wanted: input.value };
      touch = target === input && pointerType === "touch" ? start : null;
    });
    listen("input", (event) => {
      if (!touch || !event.isTrusted) return;
      touch.wanted = input.value;
      input.value = touch.held;
      event.stopPropagation();
    });
    listen("touchmove", ({ touches: [finger] }) => {
      if (!touch || touch.scrolling) return;
      const [across, down] = [Math.abs(finger.clientX - touch.x), Math.abs(finger.clientY - touch.y)];
      if (Math.max(across, down) < SLOP_PX) return;
      if (across > down) release();
      else touch.scrolling = true;
    });
    listen("touchend", () => (touch && !touch.scrolling ? release() : setTimeout(() => (touch = null))));
    listen("touchcancel", () => (touch = null));
  }

  for (const track of document.querySelectorAll(".explore-track")) {
    const input = track.querySelector("input");
    ignoreScrolls(input);
    for (const button of track.querySelectorAll("[data-seconds]")) connectPlay(button, input);
    for (const button of track.querySelectorAll("[data-move]")) connectStep(button, input);
  }
})();
