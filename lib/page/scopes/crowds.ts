// An unnamed material goes by its mesh's name, or by its shape. Thousands of those would cost a switch
// of the timer each, so one that comes up too often in a frame gives way to a broader label:
// `tree 17` to `tree *`, to `MeshStandardMaterial (ConeGeometry)`, to `MeshStandardMaterial`.

import { cleanName } from '../../model/addresses.js'

const MAX_RUNS = 32
/** For all labels together, where names have nothing in common. */
const MAX_RUNS_IN_FRAME = 400
const MAX_LABELS = 10_000

/** Labels that give way together. */
interface Group {
  runs: number
  frame: number
  isCrowded: boolean
}

export interface Label {
  /** Differs for each label. */
  text: string
  kind: string
  nearestName?: string
  shape?: string
  group: Group
  /** For a name with numbers in it, the label that has none. */
  stem?: Label
}

interface KindLabels {
  plain: Label
  byShape: Map<string, Label>
  byName: Map<string, Label>
}

const newGroup = (): Group => ({ runs: 0, frame: 0, isCrowded: false })

export class Crowds {
  readonly #kinds = new Map<string, KindLabels>()
  /** Those of numbered names, by their stem's label. */
  readonly #numbered = new Map<Label, Group>()
  #last: Label | undefined
  #labels = 0
  #frame = 0
  #runsInFrame = 0

  labelOf(kind: string, nearestName: string | undefined, shape: string | undefined): Label {
    const labels = this.#kinds.get(kind) ?? this.#addKind(kind)
    let label = nearestName ? this.#named(labels, nearestName) : undefined
    if (label?.group.isCrowded) label = label.stem
    if (!label || label.group.isCrowded) label = shape ? this.#shaped(labels, shape) : undefined
    if (!label || label.group.isCrowded) label = labels.plain
    if (label !== this.#last) this.#countRun(label.group)
    return (this.#last = label)
  }

  afterFrame(): void {
    this.#frame++
    this.#runsInFrame = 0
  }

  #countRun(group: Group): void {
    group.runs = group.frame === this.#frame ? group.runs + 1 : 1
    group.frame = this.#frame
    group.isCrowded ||= group.runs > MAX_RUNS || ++this.#runsInFrame > MAX_RUNS_IN_FRAME
  }

  #addKind(kind: string): KindLabels {
    const plain = { text: kind, kind, group: newGroup() }
    const labels = { plain, byShape: new Map(), byName: new Map() }
    if (this.#labels++ < MAX_LABELS) this.#kinds.set(kind, labels)
    return labels
  }

  #shaped({ plain: { kind }, byShape }: KindLabels, shape: string): Label | undefined {
    let label = byShape.get(shape)
    if (label || this.#labels++ >= MAX_LABELS) return label
    label = { text: `${kind} (${shape})`, kind, shape, group: newGroup() }
    byShape.set(shape, label)
    return label
  }

  #named(labels: KindLabels, nearestName: string): Label | undefined {
    const known = labels.byName.get(nearestName)
    if (known) return known
    const isNumbered = /\d/.test(nearestName)
    // Without its digits, a key in an address could pass for words.
    const stemName = isNumbered ? cleanName(nearestName).replace(/\d+/g, '*') : nearestName
    const stem = isNumbered && /\p{L}/u.test(stemName) ? this.#named(labels, stemName) : undefined
    if (this.#labels++ >= MAX_LABELS) return stem
    const { kind } = labels.plain
    const group = isNumbered ? this.#groupOf(stem ?? labels.plain) : newGroup()
    const label = { text: `${nearestName} (${kind})`, kind, nearestName, group, stem }
    labels.byName.set(nearestName, label)
    return label
  }

  #groupOf(stem: Label): Group {
    if (!this.#numbered.has(stem)) this.#numbered.set(stem, newGroup())
    return this.#numbered.get(stem)!
  }
}
