"use strict";
// The settings, and the table that sets the user's tree beside the algorithm's.

const USUAL_HELD_OUT = "25"; // per cent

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

function comparison({ scores, shows_own: showsOwn }, ask) {
  const line = (whose) => {
    const own = whose === "own";
    const attributes = { id: `show-${whose}`, "aria-pressed": own === showsOwn, onclick: () => ask({ action: "show", own }) };
    const holdOut = () => ask({ action: "set", name: "held_out", text: USUAL_HELD_OUT });
    const offer = make("button", { id: "hold-out", class: "link", onclick: holdOut }, say("workbench.hold_out"));
    const figures = scores[whose].map((figure) => figure ?? (own ? "–" : [offer]));
    return [make("button", attributes, say(`workbench.${whose}`)), ...figures];
  };
  const heading = ["leaves", "depth", "training", "held_out"].map((name) => say(`workbench.${name}`));
  return table([["", ...heading], line("yours"), line("own")]);
}
