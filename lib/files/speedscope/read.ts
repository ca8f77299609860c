// Reads a speedscope file into recordings, whichever exporter wrote it.

import { COUNTER_NAMES, FIRST_SPARSE, UNKNOWN_COUNT } from '../../model/counters.js'
import type { Recording, RecordingFacts, Root, Track } from '../../model/recording.js'
import { Spans } from '../../model/spans.js'
import { sum } from '../../model/statistics.js'
import { InputError } from '../input-error.js'
import { formatWhole } from '../../views/numbers.js'
import type {
  EventedProfile,
  Frame,
  Metadata,
  Profile,
  SampledProfile,
  SavedRoot,
  SpeedscopeFile,
} from './file.js'
import { groupTracks, hasOverlap, metadataOf } from './metadata.js'
import { joinReordered } from './reordered-tracks.js'
import { nsPerUnit } from './units.js'

/** A sampled scope takes two bytes of a file, and 44 of memory. */
const MAX_SAMPLED_SCOPES = 20_000_000

/** The recordings of a normalized file: our pairs of tracks, and every other profile by itself. */
export function readRecordings(file: SpeedscopeFile): Recording[] {
  const { frames } = file.shared
  const groups = groupTracks(file.profiles)
  refuseTooManySampledScopes(groups.flat())
  return groups.flatMap((tracks) => readTracks(tracks, frames))
}

/** A pair whose scopes don't match is read as two recordings. */
function readTracks(tracks: Profile[], frames: Frame[]): Recording[] {
  const readApart = () => tracks.map((track) => readRecording([track], frames))
  if (tracks.length === 1) return readApart()
  if (metadataOf(tracks[0])!.roots.some(({ gpuPlaces }) => gpuPlaces)) {
    const [gpu, cpu] = readApart()
    const joined = joinReordered(gpu, cpu)
    return joined ? [joined] : [gpu, cpu]
  }
  return haveSameScopes(tracks as EventedProfile[]) ? [readRecording(tracks, frames)] : readApart()
}

function refuseTooManySampledScopes(profiles: Profile[]): void {
  const scopes = sum(
    profiles.filter((profile) => profile.type === 'sampled').map(countSampledScopes),
  )
  if (scopes <= MAX_SAMPLED_SCOPES) return
  throw new InputError(
    `the samples make ${formatWhole(scopes)} scopes, over the limit of ${formatWhole(MAX_SAMPLED_SCOPES)}`,
  )
}

function haveSameScopes([{ events: gpu }, { events: cpu }]: EventedProfile[]): boolean {
  return (
    gpu.length === cpu.length &&
    gpu.every(({ type, frame }, index) => cpu[index].type === type && cpu[index].frame === frame)
  )
}

/** Without our key, the start of the name is the only sign of what was timed. */
function trackOf(profile: Profile): Track | 'unknown' {
  const named = /^(GPU|CPU)\b/.exec(profile.name)?.[1].toLowerCase() as Track | undefined
  return metadataOf(profile)?.track ?? named ?? 'unknown'
}

function readRecording(profiles: Profile[], frames: Frame[]): Recording {
  const [first] = profiles
  const tracks = profiles.length === 2 ? 'both' : trackOf(first)
  const spans = new Spans(
    first.type === 'evented' ? first.events.length / 2 : countSampledScopes(first),
  )
  for (const profile of profiles) {
    const track = trackOf(profile) === 'cpu' ? 'cpu' : 'gpu'
    if (profile.type === 'evented') readEvents(profile, frames, spans, track)
    else readSamples(profile, frames, spans, track)
  }
  const metadata = metadataOf(first)
  const recording: Recording = {
    name: first.name,
    facts: metadata ? factsOf(metadata) : null,
    tracks,
    overlaps: metadata !== undefined && hasOverlap(metadata),
    spans,
    roots: metadata
      ? readRoots(metadata.roots, spans)
      : guessRoots(spans, first.type === 'evented', tracks !== 'unknown'),
    ...(nsPerUnit(first.unit) === undefined && { unit: first.unit }),
    ...(first.type === 'sampled' && { sampled: true }),
  }
  return recording
}

/** All that the tracks of a recording have in common, fields that we don't know included. */
function factsOf(metadata: Metadata): RecordingFacts {
  const facts: RecordingFacts & Partial<Metadata> = { ...metadata }
  delete facts.version
  delete facts.track
  delete facts.roots
  return facts
}

/** Moves the counts into `spans`. A counter that only some roots have is unknown in the others, unless it is sparse. */
function readRoots(saved: SavedRoot[], spans: Spans): Root[] {
  let row = 0
  return saved.map((savedRoot) => {
    let root = savedRoot
    COUNTER_NAMES.forEach((name, counter) => {
      if (!savedRoot[name]) return
      const { [name]: counts, ...others } = root
      root = others
      if (counts?.length !== spans.size[row]) return
      const column =
        spans.counts.columns[counter] ??
        spans.counts.column(counter).fill(counter >= FIRST_SPARSE ? 0 : UNKNOWN_COUNT)
      counts.forEach((count, offset) => (column[row + offset] = count ?? UNKNOWN_COUNT))
    })
    row += spans.size[row]
    return root
  })
}

/** Recognises our own roots by name, for a file that the viewer has saved again. */
function guessRoots(spans: Spans, isEvented: boolean, isTrack: boolean): Root[] {
  const roots: Root[] = []
  let number = 0
  for (let row = 0; row < spans.length; row += spans.size[row]) {
    if (isEvented && spans.name[row] === 'frame') roots.push({ kind: 'frame', number: number++ })
    else if (isEvented && isTrack && spans.name[row] === 'profile') roots.push({ kind: 'profile' })
    else roots.push({ kind: 'scope' })
  }
  return roots
}

function readEvents(profile: EventedProfile, frames: Frame[], spans: Spans, track: Track): void {
  const scale = nsPerUnit(profile.unit) ?? 1
  const [startNs, endNs] = spans.timeline(track)
  const openRows: number[] = []
  let rows = 0
  for (const { type, frame, at } of profile.events) {
    const atNs = (at - profile.startValue) * scale
    if (type === 'O') {
      spans.name[rows] = frames[frame].name
      startNs[rows] = atNs
      openRows.push(rows++)
    } else {
      const row = openRows.pop()!
      endNs[row] = atNs
      spans.size[row] = rows - row
    }
  }
  spans.length = rows
}

/** Calls `visit` for each sample that has weight, with how much of its stack the last one shares. */
function walkSamples(
  { samples, weights }: SampledProfile,
  visit: (stack: number[], shared: number, weight: number) => void,
): void {
  let previous: number[] = []
  samples.forEach((stack, index) => {
    if (weights[index] === 0) return
    let shared = 0
    while (shared < stack.length && stack[shared] === previous[shared]) shared++
    visit(stack, shared, weights[index])
    previous = stack
  })
  visit([], 0, 0)
}

function countSampledScopes(profile: SampledProfile): number {
  let count = 0
  walkSamples(profile, (stack, shared) => {
    count += stack.length - shared
  })
  return count
}

/** A frame that stays on the stack from one sample to the next is one scope. */
function readSamples(profile: SampledProfile, frames: Frame[], spans: Spans, track: Track): void {
  const scale = nsPerUnit(profile.unit) ?? 1
  const [startNs, endNs] = spans.timeline(track)
  const openRows: number[] = []
  let atNs = 0
  walkSamples(profile, (stack, shared, weight) => {
    while (openRows.length > shared) {
      const row = openRows.pop()!
      endNs[row] = atNs
      spans.size[row] = spans.length - row
    }
    for (let depth = shared; depth < stack.length; depth++) {
      spans.name[spans.length] = frames[stack[depth]].name
      startNs[spans.length] = atNs
      openRows.push(spans.length++)
    }
    atNs += weight * scale
  })
}
