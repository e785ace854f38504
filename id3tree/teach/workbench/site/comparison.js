"use strict";
// The table that sets the student's tree beside the algorithm's.

const USUAL_HELD_OUT = 25; // per cent

function comparison({ scores, shows_own: showsOwn }, ask) {
  const line = (whose) => {
    const own = whose === "own";
    const attributes = { id: `show-${whose}`, "aria-pressed": own === showsOwn, onclick: () => ask({ action: "show", own }) };
    const holdOut = () => ask({ action: "set", name: "held_out", value: USUAL_HELD_OUT }, "#show-yours");
    const offer = make("button", { id: "hold-out", class: "link", onclick: holdOut }, say("workbench.hold_out"));
    const figures = scores[whose].map((figure) => figure ?? (own ? "–" : [offer]));
    return [make("button", attributes, say(`workbench.${whose}`)), ...figures];
  };
  const heading = ["leaves", "depth", "training", "held_out"].map((name) => say(`workbench.${name}`));
  return table([["", ...heading], line("yours"), line("own")]);
}
