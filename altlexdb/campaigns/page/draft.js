// A set's answers so far. Each change goes to the browser's storage at once, and to the server close behind.

import { call } from "./api.js";
import { recall, remember } from "./link.js";

export class Draft {
  constructor(set, onError) {
    const local = recall(set.token);
    const newer = local && local.revision > set.revision ? local : set;
    Object.assign(this, { token: set.token, onError, revision: newer.revision, saved: set.revision });
    this.answers = newer.answers ?? set.tasks.map(() => null);
    this.earlier = set.tasks.map(() => []);
    this.save();
  }

  change(position, answer) {
    this.earlier[position].push(this.answers[position]);
    this.put(position, answer);
  }

  canUndo(position) {
    return this.earlier[position].length > 0;
  }

  undo(position) {
    if (this.canUndo(position)) this.put(position, this.earlier[position].pop());
  }

  put(position, answer) {
    this.answers[position] = answer;
    this.revision++;
    remember(this.token, this.message());
    this.save();
  }

  message() {
    return { token: this.token, answers: this.answers, revision: this.revision };
  }

  async save() {
    if (this.saving) return;
    this.saving = true;
    try {
      while (this.saved < this.revision) {
        const revision = this.revision;
        await call("save", this.message());
        this.saved = revision;
      }
    } catch (error) {
      this.onError(error);
    }
    this.saving = false;
  }

  async submit() {
    const reply = await call("submit", this.message());
    remember(this.token, null);
    return reply;
  }
}
