// Light or dark: the reader's choice, or else their system's.

(() => {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen = null;
  try {
    chosen = localStorage.getItem("scheme");
  } catch {} // storage is turned off, so a choice lasts for one page

  function apply() {
    root.dataset.theme = chosen ?? (system.matches ? "dark" : "light");
    document.querySelector(".switch-scheme")?.setAttribute("aria-pressed", root.dataset.theme === "dark");
  }

  apply();
  system.addEventListener("change", apply);
  addEventListener("DOMContentLoaded", () => {
    const button = document.querySelector(".switch-scheme");
    button.hidden = false;
    apply();
    button.addEventListener("click", () => {
      chosen = root.dataset.theme === "dark" ? "light" : "dark";
      apply();
      try {
        localStorage.setItem("scheme", chosen);
      } catch {}
    });
  });
})();
