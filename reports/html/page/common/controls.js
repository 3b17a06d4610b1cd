// Controls that set one key of the address, and commands that can be copied.

const button = (text, click, attributes = {}) =>
  html("button", { type: "button", click, ...attributes }, text);

// `choices` are pairs of a value and its title. Each control has `show(route)`, which sets it.
function routeSelect(key, title, choices) {
  const option = ([value, text]) => html("option", { value }, shortened(text, 60));
  const select = html(
    "select",
    { id: key, "aria-label": title, change: () => changeView({ [key]: select.value }) },
    choices.map(option),
  );
  select.show = (route) => {
    const value = route[key] ?? choices[0][0];
    // An address may hold what the list does not, such as "H100".
    if (![...select.options].some((each) => each.value === value))
      select.append(option([value, value]));
    select.value = value;
  };
  return select;
}

const platformSelect = (key, gpus) =>
  routeSelect(key, "Platform", [["", "All platforms"], ...gpus.map((gpu) => [gpu, gpu])]);

function routeSearch(key, id, title) {
  const input = html("input", {
    id,
    class: "grow",
    type: "search",
    placeholder: title,
    "aria-label": title,
    input: () => changeView({ [key]: input.value }),
  });
  input.show = (route) => {
    if (input.value !== (route[key] ?? "")) input.value = route[key] ?? "";
  };
  return input;
}

function routeButtons(key, choices, chosen) {
  const each = ([value, text]) =>
    button(text, () => changeView({ [key]: value }), {
      id: `${key}-${value}`,
      "aria-pressed": value === chosen,
    });
  return choices.length > 1 && html("span", { class: "choices" }, choices.map(each));
}

// Browsers keep `navigator.clipboard` from pages served over plain HTTP, as CI artifacts often are.
async function copyText(text, element) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    getSelection().selectAllChildren(element);
    return document.execCommand("copy");
  }
}

// What is copied is what is shown, so no hidden control character reaches a shell.
function commandBlock(text) {
  if (!text) return null;
  const lines = text.trimEnd().split("\n").map(visible);
  const block = html(
    "pre",
    {},
    lines.map((line, index) => [index > 0 && html("br"), line]),
  );
  const copy = async () => {
    fill(copier, (await copyText(lines.join("\n"), block)) ? "Copied" : "Selected");
    setTimeout(() => fill(copier, "Copy"), 2000);
  };
  const copier = button("Copy", copy, { "aria-live": "polite" });
  return html("div", { class: "command" }, block, copier);
}
