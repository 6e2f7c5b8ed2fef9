// The data that Python sends. A number in place of a text, piece, picture, atlas or row is its index in that list.

/** An instruction, a block or an edge. */
type Name = number | string;
type Mark = [kind: string, target: Name, label: string];
type Rectangle = { x: number; y: number; width: number; height: number };

// Diagrams, from draw/album.py

/** A box or an arrow. Each `data-id` in its markup is an index into `keys`, or into `links`. */
interface Piece {
  markup: number;
  x: number;
  y: number;
  span: [top: number, bottom: number];
  keys: (Name | null)[];
  links: Record<number, Name>;
  /** For each instruction, its short text and the arguments by which `why` finds it. */
  questions?: Record<Name, [text: number, listed: number]>;
}
interface Picture {
  viewBox: string;
  description: string;
  pieces: number[];
  /** The kinds of edited row that it has, for the legend. */
  edits: string[];
}
interface Album {
  texts: string[];
  pieces: Piece[];
  pictures: Picture[];
}

// A trace, from draw/recording.py

interface Recording {
  count: number;
  phases: [name: string, firstStep: number][];
  subjects: { name: string; steps: number[]; places: (Name | null)[] }[];
  /** The steps that edit the function. */
  changes: number[];
  differences: [before: Name, after: Name][];
  page: Page;
}
interface Page extends Album {
  frames: Record<number, Frame>;
  /** Before and after. */
  ends: RecordedPane[];
  /** The pictures of a function at one moment. */
  atlases: { pictures: number[]; isWhole: boolean }[];
  rows: { subject: number | null; cells: number; marks: Mark[] }[];
  answers: Record<Name, { fate: string; text: number; words: number; marks: Mark[] }>;
}
interface Frame {
  phase: number;
  words: number;
  panes: RecordedPane[];
  /** The side panel: sections of HTML, with the state's table between them. */
  above: number[];
  table: { head: number; rows: number[]; lit: number | null } | null;
  below: number[];
}
interface RecordedPane {
  title: string;
  atlas: number;
  marks: Mark[];
  focus: Name | null;
}
/** Where a player is. The page and the kernel tell each other when it changes. */
interface Place {
  step: number;
  followed: number | null;
  selected: Name | null;
}

// A workbench, from widgets/bench.py and widgets/controls.py

interface Control {
  id: number;
  kind: "button" | "toggle" | "check" | "menu" | "choice" | "field" | "text" | "copy";
  label: string;
  tip: string;
  style: string;
  value: string | boolean;
  options: [label: string, value: string][];
  isEnabled: boolean;
  isHidden: boolean;
}
interface BenchFrame {
  above: Control[][];
  below: Control[][];
  album: Album;
  panes: { title: string; picture: number; marks: Mark[]; focus: Name | null }[];
  caption: string;
  side: string;
  legend: string;
  call: string;
  /** The link of a player that the workbench has opened. */
  opened: string;
  /** What to say when there is no kernel. */
  advice: string;
}

// Between the page and the kernel. widgets/view.py is the other end.

interface Message {
  ticket?: number;
  error?: string;
  variable?: string;
  call?: string;
  place?: Place;
  recording?: Recording;
  page?: Page;
  found?: Name[];
  frame?: BenchFrame;
  matches?: number;
  /** The HTML of an annotated listing, and the link of the player that it has opened. */
  listing?: string;
  opened?: string;
  /** What the download button says where it cannot work, and its zip in base 64. */
  downloadAdvice?: string;
  archive?: string;
}

/** How a kernel reports running some code, or evaluating an expression. */
interface Evaluation {
  status: string;
  evalue: string;
  data: { "text/plain": string };
}

/** What is used of anywidget's model, and of JupyterLab's widget manager. */
interface Model {
  get(name: string): string;
  send(content: object): void;
  on(event: "msg:custom", listener: (message: Message) => void): void;
  on(event: "comm:close", listener: () => void): void;
  widget_manager: {
    get_model(id: string): Promise<{ comm_live: boolean }>;
    kernel?: {
      statusChanged: { connect(listener: (kernel: unknown, status: string) => void): void };
      disposed: { connect(listener: () => void): void };
    };
  };
}

// Within the script

/** What the stage shows in one pane. */
interface Pane {
  title: string;
  album: Album;
  picture: Picture;
  marks: Mark[];
  focus: Name | null;
}
