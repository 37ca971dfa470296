// The three buttons under a figure: a link to it as it stands, a picture of it, and full screen.

(() => {
  const ICONS = {
    link: "M10 14a4 4 0 0 0 6 0l3-3a4 4 0 0 0-6-6l-1 1M14 10a4 4 0 0 0-6 0l-3 3a4 4 0 0 0 6 6l1-1",
    save: "M12 4v11m-5-5 5 5 5-5M5 20h14",
    open: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
    close: "M6 6l12 12M18 6 6 18",
  };
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const sliders = (figure) => [...figure.querySelectorAll(".explore-track input")];
  const numberOf = (figure) => figure.querySelector("figcaption b").textContent;

  function button(icon, label, figure, action) {
    const innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`;
    const made = element("button", { type: "button", title: label, innerHTML, onclick: () => action(figure) });
    made.setAttribute("aria-label", `${label}: ${numberOf(figure)}`);
    return made;
  }

  // A link names values, not places on the track, so it holds when a slider gains positions.
  const parameter = (figure, input) => `${figure.id.replace("figure-", "")}.${input.name}`;
  const spelt = (text) => text.replaceAll("−", "-");

  async function copyLink(figure) {
    const link = new URL(location.href);
    const settings = sliders(figure).map((input) => [parameter(figure, input), spelt(input.getAttribute("aria-valuetext"))]);
    Object.assign(link, { search: new URLSearchParams(settings), hash: figure.id });
    history.replaceState(null, "", link);
    const status = figure.querySelector("[role=status]");
    try {
      await navigator.clipboard.writeText(link);
      status.textContent = "Link copied";
    } catch {
      status.textContent = "The link is in the address bar";
    }
    setTimeout(() => (status.textContent = ""), 4000);
  }

  function followLink(figure) {
    const settings = new URLSearchParams(location.search);
    for (const input of sliders(figure)) {
      const position = input.positions.map(spelt).indexOf(settings.get(parameter(figure, input)));
      if (position < 0) continue;
      input.value = position;
      input.dispatchEvent(new Event("input"));
    }
  }

  async function asImage(svg) {
    const { width, height } = svg.viewBox.baseVal;
    const copy = svg.cloneNode(true);
    Object.assign(copy.style, { maxWidth: "none", width: `${width}px`, height: `${height}px` });
    const source = encodeURIComponent(new XMLSerializer().serializeToString(copy));
    const image = element("img", { width, height, src: `data:image/svg+xml,${source}` });
    await image.decode();
    return image;
  }

  function wrap(pen, text, width) {
    return text.split("\n").flatMap((paragraph) => {
      const lines = [];
      for (const word of paragraph.split(" ")) {
        const fits = lines.length && pen.measureText(`${lines.at(-1)} ${word}`).width <= width;
        lines.push(fits ? `${lines.pop()} ${word}` : word);
      }
      return lines;
    });
  }

  // The panels side by side on white, above the readout, the sliders' values and the caption.
  async function save(figure) {
    const [SCALE, MARGIN, LINE, FONT] = [4, 12, 13, `9px ${getComputedStyle(figure).fontFamily}`];
    const images = await Promise.all([...figure.querySelectorAll(".explore-panels > svg")].map(asImage));
    const width = images.reduce((sum, image) => sum + image.width, 0);
    const top = MARGIN + Math.max(...images.map((image) => image.height));
    const settings = sliders(figure).map((input) => `${input.labels[0].textContent}: ${input.getAttribute("aria-valuetext")}`);
    const texts = [figure.querySelector(".explore-readout").textContent, settings.join(", "), figure.querySelector("figcaption").textContent];

    const canvas = element("canvas");
    const pen = Object.assign(canvas.getContext("2d"), { font: FONT });
    const lines = texts.filter(Boolean).flatMap((text) => wrap(pen, text, width));
    Object.assign(canvas, { width: SCALE * (width + 2 * MARGIN), height: SCALE * (top + LINE * lines.length + MARGIN) });
    Object.assign(pen, { fillStyle: "white" }).fillRect(0, 0, canvas.width, canvas.height);
    Object.assign(pen, { fillStyle: "black", font: FONT }).scale(SCALE, SCALE);
    let left = MARGIN;
    for (const image of images) {
      pen.drawImage(image, left, MARGIN, image.width, image.height);
      left += image.width;
    }
    lines.forEach((line, i) => pen.fillText(line, MARGIN, top + LINE * (i + 1), width));

    const href = URL.createObjectURL(await new Promise((done) => canvas.toBlob(done)));
    element("a", { href, download: `${numberOf(figure).toLowerCase().replace(/\W/g, "-")}.png` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  // A modal dialog fills the window in any browser. Where it can, it then takes the whole screen.
  function enlarge(figure) {
    const opener = figure.querySelector(".figure-tools button:last-of-type");
    const room = element("div", { style: `height: ${figure.offsetHeight}px` });
    const dialog = element("dialog", { className: "figure-stage" });
    const closer = button("close", "Close full screen", figure, () => dialog.close());
    const resized = () => figure.firstElementChild.dispatchEvent(new Event("resize"));
    dialog.setAttribute("aria-label", numberOf(figure));
    figure.replaceWith(room);
    room.append(dialog);
    dialog.append(figure);
    opener.replaceWith(closer);
    (figure.querySelector("[data-move='1']") ?? sliders(figure)[0] ?? closer).autofocus = true;
    dialog.showModal();
    resized();
    figure.requestFullscreen?.().catch(() => {});
    figure.onfullscreenchange = () => document.fullscreenElement || dialog.close();
    dialog.onclose = async () => {
      if (document.fullscreenElement) await document.exitFullscreen();
      figure.querySelector("[autofocus]").autofocus = false;
      closer.replaceWith(opener);
      room.replaceWith(figure);
      resized();
      opener.focus();
    };
  }

  for (const figure of document.querySelectorAll("figure.numbered")) {
    const tools = element("div", { className: "figure-tools", innerHTML: '<span role="status"></span>' });
    tools.append(
      button("link", "Copy a link", figure, copyLink),
      button("save", "Save as a picture", figure, save),
      button("open", "Full screen", figure, enlarge),
    );
    figure.lastElementChild.before(tools);
    figure.addEventListener("live", () => followLink(figure));
  }
})();
