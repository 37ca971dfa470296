// Slider figures. Python drew every position when the site was built; this only swaps pictures.

(() => {
  const PLAY_INTERVAL_MS = 250;

  async function unpack(base64) {
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(text).json();
  }

  // Show a list of fragments in an <svg>, touching only those that have changed.
  function painter(svg, fragments) {
    let shown = [];
    return (wanted) => {
      if (!shown.length) svg.replaceChildren();
      wanted.forEach((fragment, i) => {
        if (fragment === shown[i]) return;
        const group = svg.children[i] ?? svg.appendChild(document.createElementNS(svg.namespaceURI, "g"));
        group.innerHTML = fragments[fragment];
      });
      while (svg.children.length > wanted.length) svg.lastChild.remove();
      shown = wanted;
    };
  }

  function connectPlayButton(button, input) {
    const label = button.getAttribute("aria-label");
    let timer = null;
    const setTimer = (next) => {
      clearInterval(timer);
      timer = next;
      button.textContent = timer ? "Pause" : "Play";
      button.setAttribute("aria-label", label.replace("Play", button.textContent));
    };
    const moveTo = (value) => {
      input.value = value;
      input.dispatchEvent(new Event("input"));
      if (input.value === input.max) setTimer(null);
    };
    button.addEventListener("click", () => {
      if (timer) return setTimer(null);
      if (input.value === input.max) moveTo(0);
      setTimer(setInterval(() => moveTo(input.valueAsNumber + 1), PLAY_INTERVAL_MS));
    });
    input.addEventListener("input", (event) => event.isTrusted && setTimer(null));
  }

  async function start(figure) {
    const { fragments, frames, texts } = await unpack(figure.dataset.frames);
    delete figure.dataset.frames;
    const inputs = [...figure.querySelectorAll("input")];
    const values = figure.querySelectorAll(".explore-value");
    const readout = figure.querySelector(".explore-readout");
    const painters = [...figure.querySelectorAll(".explore-panels > svg")].map((svg) => painter(svg, fragments));

    function update() {
      let number = 0;
      inputs.forEach((input, i) => {
        number = number * texts[i].length + input.valueAsNumber;
        values[i].textContent = texts[i][input.value];
        input.setAttribute("aria-valuetext", texts[i][input.value]);
      });
      const [text, ...panels] = frames[number];
      panels.forEach((panel, i) => painters[i](panel));
      readout.textContent = text;
      // Never shrink, so that a slider does not move from under a finger.
      readout.style.minHeight = `${readout.offsetHeight}px`;
    }

    for (const input of inputs) input.addEventListener("input", update);
    for (const button of figure.querySelectorAll("button")) connectPlayButton(button, button.nextElementSibling);
    update();
    for (const control of figure.querySelectorAll("[disabled]")) control.disabled = false;
  }

  document.querySelectorAll(".explore").forEach(start);
})();
