"use strict";
// The Settings tab. Python says which settings there are, and what each may be.

/** Its fields stay in place while it is redrawn, so that nothing disturbs the reader's typing. */
class SettingsForm {
  constructor(ask) {
    this.ask = ask;
    this.fields = make("div", { class: "fields" });
    this.introduction = make("p");
    const about = make("p", { class: "soft", "data-say": "workbench_settings.about_held_out" });
    fill(byId("settings"), this.fields, this.introduction, about);
  }

  show(settings, introduction) {
    this.settings = settings;
    this.introduction.textContent = introduction;
    for (const label of this.fields.children) label.hidden = !settings.some(({ name }) => label.control.id === `set-${name}`);
    for (const [at, { name, label, value, options }] of settings.entries()) {
      const control = byId(`set-${name}`) ?? this.add(name, options, byId(`set-${settings[at + 1]?.name}`));
      control.labels[0].firstChild.textContent = label;
      if (options) setOptions(control, options, value);
      else showUnlessTyped(control, value ?? "");
    }
  }

  add(name, options, next) {
    const attributes = { id: `set-${name}`, autocomplete: "off", onchange: ({ target }) => this.change(name, target) };
    const control = options
      ? make("select", { ...attributes, class: "acts" })
      : typedInto(make("input", { ...attributes, type: "number", step: name.startsWith("max_") ? 1 : "any", min: 0 }));
    this.fields.insertBefore(make("label", {}, make("span"), control), next?.labels[0] ?? null);
    return control;
  }

  async change(name, control) {
    const set = (value) => this.ask({ action: "set", name, value });
    const { options, value } = this.settings.find((setting) => setting.name === name);
    if (!options) return commit(control, () => set(control.validity.badInput ? "?" : readField({}, control)));
    if ((await set(options[control.selectedIndex][0])).error) setOptions(control, options, value);
  }

  /** The algorithm and its limits, in one line. */
  summary() {
    const text = ({ name, label, value, options }) => {
      const shown = options?.find(([option]) => option === value)[1] ?? value;
      const isPlain = name === "algorithm" || name === "criterion";
      return isPlain ? shown : say("workbench.setting", { name: label, value: shown });
    };
    const matters = ({ name, value }) => name === "pruning" || (value !== null && name !== "held_out" && value !== "drop");
    return this.settings.filter(matters).map(text).join(" · ");
  }
}
