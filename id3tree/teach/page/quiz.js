"use strict";
// The quiz's views. Its state is {at, picks}: the present question, and the option picked for each one so far.

/** What each split would do to the rows, with none of the scores. */
function countTables(trials) {
  const counts = ({ table: cells, penalty }) =>
    make("div", {}, table(cells.map((line) => line.slice(0, -1))), penalty && block(penalty));
  return make("div", { id: "counts" }, trials.map(counts));
}

class Quiz {
  constructor(data, { at, picks }) {
    Object.assign(this, { data, at, picks, questions: data.questions });
    this.question = this.questions[at];
    this.isOver = !this.question;
    this.answer = this.question?.options[picks[at]];
  }

  score() {
    const right = this.picks.filter((pick, at) => this.questions[at].options[pick].right).length;
    return { right, answered: this.picks.length, number: this.at + 1, total: this.questions.length };
  }

  status() {
    const key = this.isOver ? "result" : this.picks.length ? "progress" : "first";
    return say(`lesson_quiz.${key}`, this.score());
  }

  nextLabel() {
    return say(this.at + 1 < this.questions.length ? "lesson_quiz.next" : "lesson_quiz.see_result");
  }

  /** The buttons come first, so that a phone shows them all. Then comes all that it takes to work out the answer. */
  options(onPick) {
    const { node, asks, rules, options } = this.question;
    const { trials, impurity } = this.data.work[node];
    const button = ({ trial }, at) =>
      make("button", { id: `pick-${at}`, onclick: firstClick(() => onPick(at)) }, say("page.split_on", trials[trial]));
    return [
      make("h3", {}, asks),
      make("div", { id: "options", class: "buttons" }, options.map(button)),
      rules.map(block),
      impurity.map(block),
      countTables(options.map(({ trial }) => trials[trial])),
    ];
  }

  feedback() {
    const { right, says } = this.answer;
    return make("p", { id: "feedback", class: `verdict pinned ${right ? "right" : "wrong"}`, role: "alert" }, says);
  }

  result(onAgain, onReview) {
    const missed = this.questions.flatMap(({ node, where, options }, at) => {
      const { right, says } = options[this.picks[at]];
      const review = make("button", { onclick: firstClick(() => onReview(node)) }, say("lesson_quiz.review"));
      const title = make("b", {}, say("lesson_quiz.question_at", { number: at + 1, node, where }));
      return right ? [] : [make("li", {}, title, make("p", {}, says), review)];
    });
    return make(
      "div",
      { id: "result" },
      make("h2", {}, say("lesson_quiz.result", this.score())),
      make("p", {}, say(missed.length ? "lesson_quiz.missed" : "lesson_quiz.none_missed")),
      make("ul", {}, missed),
      make("button", { id: "again", onclick: firstClick(onAgain) }, say("lesson_quiz.again")),
    );
  }
}
