"use strict";
// The lesson's panel: what it says of the selected node, or of a decision in pruning.

class Panel {
  /** `actions` are the things that a reader can ask for from here. */
  constructor(data, timeline, actions) {
    Object.assign(this, { data, timeline, actions });
  }

  /** `place` is the selected node's place in the picture. */
  contents(state, place, quiz) {
    const decision = this.timeline.decision(state.step);
    if (quiz?.isOver && !state.reviewing) return quiz.result(this.actions.startQuiz, this.actions.review);
    if (quiz && !quiz.isOver) return this.inQuiz(state, place, quiz);
    if (decision?.node === place.id) return this.decision(decision);
    if (place.isWaiting && !quiz) return [this.heading(place), this.beforeSplit(place), this.rows(place)];
    const isEnd = state.step === this.timeline.last;
    const outcome = isEnd && !place.parent && this.data.final.outcome.slice(1).map(block);
    const fate = this.fate(place.id);
    const [before, after] = place.node.children ? [null, fate] : [fate, null]; // a leaf's figures are its reason
    const back = quiz && make("button", { id: "to-result", onclick: this.actions.result }, say("lesson_quiz.to_result"));
    return [back, outcome, this.heading(place), before, this.working(state, place, after), this.rows(place)];
  }

  inQuiz(state, place, quiz) {
    const isAsked = place.id === quiz.question.node;
    if (isAsked && !quiz.answer) return [this.heading(place), quiz.options(this.actions.pick), this.rows(place)];
    const isHidden = place.node.children && place.id > quiz.question.node;
    const onclick = () => this.actions.select(quiz.question.node);
    const back = make("button", { onclick }, say("lesson_quiz.go_back"));
    return [
      quiz.answer ? quiz.feedback() : back,
      this.heading(place),
      isHidden ? block(say("lesson_quiz.not_yet")) : this.working(state, place),
      this.rows(place),
    ];
  }

  /** The scores come with the split itself, so that a class can guess first and the quiz is not given away. */
  beforeSplit({ id }) {
    const work = this.data.work[id];
    return [block(say("lesson_page.not_split")), work && [work.impurity.map(block), countTables(work.trials)]];
  }

  heading({ id, node, parent, branch }) {
    return [nodeHeading(id, parent?.node.tests[branch], node), node.why && block(node.why)];
  }

  working(state, { id, node }, fate) {
    const work = this.data.work[id];
    if (!work) {
      const beyond = node.children && say("lesson_page.beyond", { name: node.title, gain: node.gain });
      return [beyond && block(beyond), fate];
    }
    const grown = this.data.grown[id];
    const asGrown = grown.contents !== node.contents || Boolean(grown.children) !== Boolean(node.children);
    const chosen = state.trial ?? work.first;
    const trial = work.trials[chosen];
    return [
      asGrown && [make("h3", {}, say("page.as_grown")), block(grown.contents)],
      work.impurity.map(block),
      scoreboard(work, chosen, this.actions.showTrial),
      work.notes.map(block),
      fate,
      trial?.curve && new Curve(trial.curve).element,
      trial && trialWorking(trial),
    ];
  }

  rows({ id }) {
    const listed = this.data.work[id]?.rows;
    return listed && rowList(listed, this.data.rows);
  }

  fate(id) {
    const notes = this.data.fates[id]?.map(([at, note]) => make("p", {}, note, " ", this.link(at)));
    return notes && make("div", { id: "fate", class: "verdict" }, notes);
  }

  link(at) {
    const onclick = () => this.actions.goTo(this.timeline.stepOfDecision(at));
    return make("button", { class: "link", onclick }, say("lesson_page.go_to_step", { number: at + 1 }));
  }

  decision({ method, name, title, outcome, summary, sums, undone }) {
    const link = undone !== null && [" ", this.link(undone)];
    const { rules, validation } = this.data;
    return [
      make("h2", {}, title),
      make("p", { id: "decision", class: `verdict ${outcome === "kept" ? "right" : "wrong"}` }, summary, link),
      folded("rule", say("page.rule", { method: name }), rules[method].map(block)),
      validation.length > 0 && folded("validation", say("page.validation"), validation.map(block)),
      sums.map(block),
    ];
  }
}
