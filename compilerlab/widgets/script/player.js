// Plays a recording. It needs a kernel only for what the recording had no room for.

import { escaped, part } from "./dom.js";
import { answerPanel, legendFor, phasesPanel, rowsShown, stateSections } from "./panels.js";
import { questionAbout, Reel, rowsWith, sheetWith } from "./recording.js";
import { Transport } from "./transport.js";
import { View } from "./view.js";

const PLAY_INTERVAL = 2000; // Milliseconds: about long enough to read a sentence.
const REST = 200; // After telling the kernel of a move. Each message makes JupyterLab redraw its own bars.
/** @type {Record<string, string>} */
const KEYS = { ArrowLeft: "back", ArrowRight: "next", Home: "rewind", End: "end" };

export class PlayerView extends View {
  /** @type {Place} */
  place = { step: 0, followed: null, selected: null };
  /** @type {Name | null} The instruction whose answer is open. It can stay open while the steps go by. */
  #answered = null;
  /** @type {Name | null} What the reader has asked to see, in place of where the step is. */
  #wanted = null;
  /** @type {number | null} In "Before and after", the difference that is in view. */
  #difference = null;
  /** @type {number | undefined} */
  #clock;
  #variable = "player";
  #call = "";
  #hasMoved = false; // Whether the reader has been somewhere that the kernel has not heard of.
  #isResting = false;
  #isFetching = false;

  /**
   * @param {Recording} recording
   * @param {Message} greeting
   */
  constructor(recording, greeting) {
    super();
    this.reel = new Reel(recording);
    this.page = recording.page;
    this.transport = new Transport(part(this.root, ".cl-above"), recording, this.#obey.bind(this));
    this.receive(greeting);
  }

  /** @override */
  async onLink() {
    this.#render();
    const reply = await this.link?.ask({ hello: true }); // Nothing waits for this, so a busy kernel needs no notice.
    if (reply && this.#hasMoved) this.#tellKernel();
    else if (reply) this.receive(reply);
  }

  /** @override @param {Message} message */
  receive({ place, variable, call }) {
    this.#variable = variable ?? this.#variable;
    if (place) {
      this.#pause();
      this.#wanted = place.followed === this.place.followed ? null : this.reel.whereFollowed(place);
      this.place = place;
      this.#hasMoved = false;
      this.#answered = place.selected;
      this.#difference = null;
      this.#call = call ?? "";
    }
    this.#render();
  }

  /** @override @param {string} command */
  onCommand(command) {
    if (command in KEYS || command === "close") this.#obey(KEYS[command] ?? command, "");
    else this.#obey("link", command);
  }

  /** @override @param {Name} name @param {number} pane */
  onPick(name, pane) {
    const question = questionAbout(this.page, this.#pictures(this.page, pane), name);
    if (!question) return;
    this.#pause();
    this.#answered = this.place.selected = name;
    this.#wanted = null;
    this.#call = `why(${question.listed})`;
    // The two ends are not steps, so the call must first go to one at which the instruction can be found.
    if (this.#difference !== null) this.#call = `go_to(${pane ? -1 : 0}); ${this.#variable}.${this.#call}`;
    this.#update();
    part(this.stage, ".cl-side").scrollTop = 0;
  }

  /** @override @param {Name} name */
  onGoTo(name) {
    this.#pause();
    this.#wanted = name;
    this.#render();
  }

  /** @override @param {string} text @param {number} skipped */
  async onFind(text, skipped) {
    const panes = this.#panesIn(this.page) ?? [];
    const isWhole = panes.every((pane) => this.page.atlases[pane.atlas].isWhole);
    const reply = isWhole ? null : await this.ask({ find: text, step: this.place.step });
    const found = reply?.found ?? rowsWith(this.page, panes, text);
    if (found.length) this.onGoTo(found[skipped % found.length]);
    return found.length;
  }

  /**
   * @param {string} command
   * @param {string} value
   */
  #obey(command, value) {
    const { phases, subjects, differences } = this.reel.recording;
    const wasPlaying = this.#clock !== undefined;
    const keepsAnswer = ["play", "link", "compare", "difference"].includes(command);
    this.#pause();
    this.#wanted = null;
    if (!keepsAnswer) this.#answered = this.place.selected = null;
    if (command === "next" || command === "back" || command === "next_change") {
      this.#goTo(this.reel.stepAfter(this.place, command), `${command}()`);
    } else if (command === "step" || command === "link") {
      this.#goTo(Number(value));
    } else if (command === "rewind" || command === "end") {
      this.#goTo(command === "end" ? this.reel.last : 0);
    } else if (command === "phase") {
      const [name, step] = phases[Number(value)];
      this.#goTo(step, `jump(${JSON.stringify(name)})`);
    } else if (command === "follow") {
      this.place.followed = value ? Number(value) : null;
      this.#wanted = this.reel.whereFollowed(this.place);
      this.#call = `follow(${value ? JSON.stringify(subjects[Number(value)].name) : "None"})`;
    } else if (command === "compare") {
      this.#difference = this.#difference === null ? 0 : null;
    } else if (command === "difference") {
      this.place.selected = null;
      this.#difference = ((this.#difference ?? 0) + 1) % differences.length;
    } else if (command === "play" && !wasPlaying) {
      if (this.place.step >= this.#furthest()) this.#goTo(0);
      this.#clock = setInterval(() => this.#tick(), PLAY_INTERVAL);
    }
    this.#update();
  }

  /**
   * @param {number} step
   * @param {string} call
   */
  #goTo(step, call = `go_to(${step})`) {
    const reachable = this.link ? step : Math.max(this.reel.firstHeld, Math.min(step, this.reel.lastHeld));
    this.place = { ...this.place, step: reachable, selected: null };
    this.#call = reachable === step ? call : `go_to(${reachable})`;
    this.#difference = null;
  }

  #furthest() {
    return this.link ? this.reel.last : this.reel.lastHeld;
  }

  #tick() {
    this.#goTo(this.reel.stepAfter(this.place, "next"), "next()");
    if (this.place.step >= this.#furthest() || !this.root.isConnected) this.#pause();
    this.#update();
  }

  #pause() {
    clearInterval(this.#clock);
    this.#clock = undefined;
  }

  #update() {
    this.#render();
    this.#hasMoved = true;
    requestAnimationFrame(() => setTimeout(() => this.#tellKernel())); // The reader comes first.
  }

  #tellKernel() {
    if (!this.link || !this.#hasMoved || this.#isResting) return;
    this.#hasMoved = false;
    this.link.tell({ place: this.place });
    this.#isResting = true;
    setTimeout(() => {
      this.#isResting = false;
      this.#tellKernel();
    }, REST);
  }

  /** @param {Page} page */
  #panesIn(page) {
    if (this.#difference === null) return page.frames[this.place.step]?.panes;
    const places = this.reel.recording.differences[this.#difference] ?? [];
    return page.ends.length ? page.ends.map((pane, side) => ({ ...pane, focus: places[side] ?? null })) : undefined;
  }

  /**
   * @param {Page} page
   * @param {number} side
   */
  #pictures(page, side) {
    const pane = this.#panesIn(page)?.[side];
    return pane ? page.atlases[pane.atlas].pictures.map((number) => page.pictures[number]) : [];
  }

  /** What must be in the picture. */
  #sought() {
    const difference = this.#difference === null ? undefined : this.reel.recording.differences[this.#difference];
    return this.#wanted ?? this.place.selected ?? difference?.[0] ?? null;
  }

  /** @param {Page} page */
  #suffices(page) {
    const panes = this.#panesIn(page);
    const sought = this.#sought();
    if (!panes || sought === null) return Boolean(panes);
    if (this.place.selected !== null && !(this.place.selected in page.answers)) return false;
    return panes.some((pane) => page.atlases[pane.atlas].isWhole || sheetWith(page, pane, sought));
  }

  #render() {
    const best = this.reel.pages.find((page) => this.#suffices(page));
    if (!best && this.link) {
      this.#fetch();
      return;
    }
    const page = best ?? this.reel.pages.find((other) => this.#panesIn(other));
    if (page) this.#draw(page);
    const { firstHeld, lastHeld, last } = this.reel;
    let missing = "";
    if (firstHeld > 0 || lastHeld < last) missing = `holds steps ${firstHeld} to ${lastHeld} of ${last}`;
    if (!best) missing = "does not have that part of the function";
    this.notice(
      missing && !this.link ? `This saved copy ${missing}. Run this cell in JupyterLab to get the rest.` : "",
    );
  }

  /** One request at a time, so that dragging the slider does not pile them up. */
  async #fetch() {
    if (this.#isFetching) return;
    const request = () => ({ page: this.place.step, wanted: this.#sought(), ends: this.#difference !== null });
    const sent = request();
    this.#isFetching = true;
    const reply = await this.ask(sent);
    this.#isFetching = false;
    if (!reply?.page) return;
    this.reel.add(reply.page);
    if (JSON.stringify(sent) === JSON.stringify(request())) this.#draw(reply.page);
    else this.#render();
  }

  /** @param {Page} page */
  #draw(page) {
    const { step, followed, selected } = this.place;
    const isComparing = this.#difference !== null;
    const frame = isComparing ? undefined : page.frames[step];
    const rows = frame ? rowsShown(page, frame, followed) : [];
    const panes = (this.#panesIn(page) ?? []).map((pane) => {
      let marks = [...rows.flatMap((row) => page.rows[row].marks), ...pane.marks];
      if (selected !== null) marks = page.answers[selected]?.marks ?? [];
      if (this.#wanted !== null) marks = [...marks, ["found", this.#wanted, ""]];
      const focus = [this.#wanted, selected, pane.focus].find((name) => sheetWith(page, pane, name)) ?? null;
      const picture = sheetWith(page, pane, focus) ?? page.pictures[page.atlases[pane.atlas].pictures[0]];
      return { title: pane.title, album: page, picture, marks, focus };
    });
    let caption = "<h4>Before and after</h4>Click an instruction on either side to ask why.";
    const side = [this.#answer(page, panes)];
    const phase = frame ? page.texts[frame.phase] : "";
    if (frame) {
      caption = `<h4>Step ${step} of ${this.reel.last} · ${escaped(phase)}</h4>${page.texts[frame.words]}`;
      const state = stateSections(page, frame, rows);
      side.push(...(state.some(Boolean) ? state : [phasesPanel(this.reel.recording, phase)]));
    }
    this.page = page;
    this.transport.show(this.place, { phase, isPlaying: this.#clock !== undefined, isComparing });
    this.show({
      caption,
      panes,
      side,
      legend: legendFor(panes),
      call: this.#variable && this.#call && `${this.#variable}.${this.#call}`,
    });
  }

  /**
   * @param {Page} page
   * @param {Pane[]} panes
   */
  #answer(page, panes) {
    const name = this.#answered;
    const holder = name === null ? undefined : [page, ...this.reel.pages].find(({ answers }) => name in answers);
    if (name === null || !holder) return "";
    const pictures = panes.map(({ picture }) => picture);
    return answerPanel(holder, name, questionAbout(page, pictures, name)?.text);
  }
}
