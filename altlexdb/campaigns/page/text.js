// Shows a text with its marks, and reads selections. Spans count code points; the DOM counts UTF-16 units.

export class TextView {
  constructor(element) {
    this.element = element;
  }

  show(text, language) {
    Object.assign(this, { text, language, characters: [...text], anchor: -1, focus: -1, grain: "word" });
    this.element.lang = language;
    this.units = null;
  }

  slice([start, end]) {
    return this.characters.slice(start, end).join("");
  }

  // Text nodes keep every character, carriage returns included, and never become markup.
  draw(spans) {
    const cuts = [...new Set([0, this.characters.length, ...spans.flat()])].sort((a, b) => a - b);
    const pieces = cuts.slice(1).map((end, i) => {
      const text = this.slice([cuts[i], end]);
      const depth = spans.filter((span) => span[0] <= cuts[i] && end <= span[1]).length;
      if (!depth) return text;
      const mark = document.createElement("mark");
      mark.classList.toggle("overlap", depth > 1);
      mark.textContent = text;
      return mark;
    });
    getSelection().removeAllRanges();
    this.element.replaceChildren(...pieces);
  }

  // The selected span, cut to the text and without white space at its ends; or null.
  selected() {
    const selection = getSelection();
    if (!selection.rangeCount || !selection.getRangeAt(0).intersectsNode(this.element)) return null;
    const range = selection.getRangeAt(0);
    let start = this.offset(range.startContainer, range.startOffset);
    let end = this.offset(range.endContainer, range.endOffset);
    while (start < end && /\s/.test(this.characters[start])) start++;
    while (start < end && /\s/.test(this.characters[end - 1])) end--;
    return start < end ? [start, end] : null;
  }

  offset(node, offset) {
    const before = document.createRange();
    before.selectNodeContents(this.element);
    const side = before.comparePoint(node, offset);
    if (side) return side < 0 ? 0 : this.characters.length;
    before.setEnd(node, offset);
    return [...before.toString()].length;
  }

  // Browsers have no caret in plain text, so the arrow keys move a selection of words or characters.
  move(key, extend) {
    this.units ??= this.segments(this.grain);
    const forward = key === "ArrowRight" || key === "ArrowDown";
    let next = this.focus + (forward ? 1 : -1);
    if (this.focus >= 0 && (key === "ArrowUp" || key === "ArrowDown")) {
      const starts = this.segments("sentence").map(([start]) => this.units.findIndex((unit) => unit[0] >= start));
      next = forward ? (starts.find((i) => i > this.focus) ?? Infinity) : (starts.findLast((i) => i < this.focus) ?? 0);
    }
    this.focus = Math.max(0, Math.min(next, this.units.length - 1));
    if (!extend || this.anchor < 0) this.anchor = this.focus;
    this.selectUnits();
  }

  switchGrain() {
    const start = this.units?.[Math.min(this.anchor, this.focus)]?.[0] ?? 0;
    this.grain = this.grain === "word" ? "grapheme" : "word";
    this.units = this.segments(this.grain);
    this.anchor = this.focus = this.units.findIndex((unit) => unit[1] > start);
    this.selectUnits();
  }

  segments(granularity) {
    const all = new Intl.Segmenter(undefined, { granularity }).segment(this.text);
    return [...all].filter((part) => part.segment.trim()).map((part) => [part.index, part.index + part.segment.length]);
  }

  selectUnits() {
    const [first, last] = [this.anchor, this.focus].sort((a, b) => a - b).map((i) => this.units[i]);
    if (!first) return;
    getSelection().setBaseAndExtent(...this.point(first[0]), ...this.point(last[1]));
    const box = getSelection().getRangeAt(0).getBoundingClientRect();
    if (box.top < 0 || box.bottom > innerHeight * 0.8) scrollBy(0, box.bottom - innerHeight / 2);
  }

  point(units) {
    const nodes = document.createTreeWalker(this.element, NodeFilter.SHOW_TEXT);
    while (nodes.nextNode() && units > nodes.currentNode.length) units -= nodes.currentNode.length;
    return [nodes.currentNode, units];
  }
}
