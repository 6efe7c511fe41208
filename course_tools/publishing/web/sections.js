// Figures, formulas and maps get their heights after the browser has scrolled to a linked section, and push that
// section away. So we keep it at the top of the window until the reader does something.

addEventListener("DOMContentLoaded", () => {
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  let isFollowingLink = visit?.type === "navigate"; // after Back or Reload, the browser restores the reader's place
  addEventListener("hashchange", () => (isFollowingLink = true));
  for (const action of ["wheel", "touchstart", "mousedown", "keydown"]) {
    addEventListener(action, () => (isFollowingLink = false), { capture: true, passive: true });
  }
  const returnToSection = () => isFollowingLink && document.querySelector(":target")?.scrollIntoView();
  new ResizeObserver(returnToSection).observe(document.querySelector("article") ?? document.body);
});
