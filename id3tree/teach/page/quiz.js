"use strict";
// The quiz's views. Its state is {at, picks}: the present question, and the option picked for each one so far.
// Nothing that moves on is ever put where an answer was, so a double click cannot skip the feedback.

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

  options(onPick) {
    const option = ({ trial }, at) => {
      const { name, table: counts } = this.data.work[this.question.node].trials[trial];
      const button = make("button", { id: `pick-${at}`, onclick: () => onPick(at) }, say("page.split_on", { name }));
      const withoutImpurity = counts.map((line) => line.slice(0, -1));
      return make("div", {}, button, table(withoutImpurity));
    };
    return [make("h3", {}, this.question.asks), make("div", { id: "options" }, this.question.options.map(option))];
  }

  feedback() {
    const { right, says } = this.answer;
    return make("p", { id: "feedback", class: `verdict pinned ${right ? "right" : "wrong"}`, role: "alert" }, says);
  }

  result(onAgain, onReview) {
    const missed = this.questions.flatMap(({ node, where, options }, at) => {
      const { right, says } = options[this.picks[at]];
      const review = make("button", { onclick: () => onReview(node) }, say("lesson_quiz.review"));
      const title = make("b", {}, say("lesson_quiz.question_at", { number: at + 1, node, where }));
      return right ? [] : [make("li", {}, title, make("p", {}, says), review)];
    });
    return make(
      "div",
      { id: "result" },
      make("h2", {}, say("lesson_quiz.result", this.score())),
      make("p", {}, say(missed.length ? "lesson_quiz.missed" : "lesson_quiz.none_missed")),
      make("ul", {}, missed),
      make("button", { id: "again", onclick: onAgain }, say("lesson_quiz.again")),
    );
  }
}
