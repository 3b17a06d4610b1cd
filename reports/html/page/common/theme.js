// Light or dark: as the system prefers, unless the reader has chosen the other.

const THEME_KEY = "perfcheck-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (systemIsDark.matches ? "dark" : "light");

// A sandboxed frame has no storage, and there the choice lasts until the page is left.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function applyTheme() {
  document.documentElement.dataset.theme =
    withStorage((storage) => storage.getItem(THEME_KEY)) ?? systemTheme();
}

function switchTheme() {
  const root = document.documentElement;
  const theme = (root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark");
  withStorage((storage) =>
    theme === systemTheme() ? storage.removeItem(THEME_KEY) : storage.setItem(THEME_KEY, theme),
  );
}
