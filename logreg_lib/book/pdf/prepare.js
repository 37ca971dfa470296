// Make a page of the site fit for paper: stills for sliders, and the solutions at the end.
() => {
  const article = document.querySelector("article");
  const element = (tag, className, text = "") =>
    Object.assign(document.createElement(tag), { className, textContent: text });

  for (const figure of article.querySelectorAll(".explore")) {
    const inputs = [...figure.querySelectorAll("input")];
    const still = () => {
      const settings = inputs.map((i) => `${i.labels[0].textContent}: ${i.getAttribute("aria-valuetext")}`);
      const box = element("div", "printed-still");
      box.append(
        element("div", "printed-settings", settings.join(", ")),
        ...[...figure.querySelectorAll(".explore-panels, .explore-readout")].map((e) => e.cloneNode(true)),
      );
      return box;
    };
    const moveTo = (input, position) => {
      input.value = position;
      input.dispatchEvent(new Event("input"));
    };
    const before = still();
    const stepper = figure.querySelector("[data-move] + input");
    const steps = element("ol", "printed-steps");
    for (const position of stepper?.positions.keys() ?? []) {
      moveTo(stepper, position);
      const line = figure.querySelector(".explore-readout").textContent;
      if (line) steps.append(element("li", "", line));
    }
    for (const input of inputs) moveTo(input, input.dataset.then);
    if (steps.hasChildNodes()) {
      figure.replaceChildren(figure.querySelector(".explore-panels"), steps);
      continue;
    }
    figure.classList.toggle("printed-pair", figure.querySelectorAll("svg").length === 1);
    figure.replaceChildren(before, still());
  }

  const solutions = element("section", "printed-solutions");
  for (const exercise of article.querySelectorAll(".exercise")) {
    const solution = [...exercise.querySelectorAll("details")].at(-1);
    solution.querySelector("summary").remove();
    solutions.append(element("h3", "", exercise.querySelector(".admonition-title").textContent), ...solution.childNodes);
    exercise.querySelector("details").remove();
  }
  if (solutions.hasChildNodes()) {
    solutions.prepend(element("h2", "", "Solutions"));
    article.append(solutions);
  }

  for (const unwanted of article.querySelectorAll("details.hide, .headerlink, a:has(.viewcode-link), .study-map legend, button")) unwanted.remove();
  for (const details of article.querySelectorAll("details")) details.open = true;
  for (const term of article.querySelectorAll("a.term")) term.replaceWith(...term.childNodes);
  document.body.replaceChildren(article);
}
