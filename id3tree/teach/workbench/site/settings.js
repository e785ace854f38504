"use strict";
// The form of settings. Python says which there are, and what each may be.

function settingsForm({ settings, introduction }, ask) {
  const control = ({ name, value, options }) => {
    const onchange = async ({ target }) => {
      if (!(await ask({ action: "set", name, text: target.value })).error) return;
      if (options.length) target.value = value;
      else target.setAttribute("aria-invalid", true);
    };
    const attributes = { id: `set-${name}`, autocomplete: "off", onchange };
    if (!options.length) return make("input", { ...attributes, type: "text", value });
    return make("select", attributes, ...options.map(([key, text]) => new Option(text, key, false, key === value)));
  };
  const labelled = (setting) => make("label", {}, setting.label, control(setting));
  return [
    make("div", { class: "fields" }, settings.map(labelled)),
    make("p", {}, introduction),
    make("p", { class: "soft" }, say("workbench_settings.about_held_out")),
  ];
}
