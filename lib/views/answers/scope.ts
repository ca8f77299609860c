// An agent's answers about one scope, and about a change that was tried.

import type { Reported } from '../../analysis/page.js'
import type { Report, ScopeReport, ShaderFunction } from '../../analysis/report-types.js'
import { findScopes, ownCost } from '../../analysis/scope-details.js'
import { formatAmount } from '../../analysis/why/words.js'
import type { ChangePictures } from '../../model/pictures.js'
import type { TriedChange } from '../../model/why.js'
import { formatPercent } from '../numbers.js'
import { formatTarget } from '../scope-info-text.js'
import { functionWords } from '../shader-split.js'
import {
  type Answer,
  DIFFERENCE_CAPTION,
  pictureSentence,
  placeOf,
  savingWords,
  scopeLabel,
  sentences,
} from './answer.js'
import { contextOf, HOW_TO_PROVE } from './page.js'

const MOST = {
  children: 8,
  functions: 6,
  statements: 4,
  features: 5,
  materials: 8,
  matches: 4,
  places: 3,
}
const CAUSE_WORDS = {
  geometry: 'its geometry',
  overdraw: 'rasterizing and blending',
  shader: 'its shader',
  textures: 'sampling textures',
}

export interface Match {
  source: Reported
  scope: ScopeReport
}

/** Those that have this very label, or else any that have a part of it. The slowest comes first. */
export function matchScopes(all: Reported[], text: string): Match[] {
  const among = (scopesOf: (source: Reported) => ScopeReport[]) =>
    all.flatMap((source) => scopesOf(source).map((scope) => ({ source, scope })))
  const exact = among(({ report }) => report.scopes.filter((scope) => scopeLabel(scope) === text))
  const found =
    exact.length > 0
      ? exact
      : among(({ report, recording }) => findScopes(report, recording.facts!.scene, text).scopes)
  return found.sort((a, b) => ownCost(b.scope) - ownCost(a.scope))
}

/** `studied` is a report with experiments on the first match, if any could be run. */
export function scopeAnswer(
  [{ source, scope }, ...others]: Match[],
  all: Reported[],
  studied: Report | undefined,
): Answer {
  const isSame = ({ path }: Pick<ScopeReport, 'path'>) =>
    JSON.stringify(path) === JSON.stringify(scope.path)
  const why = studied?.scopes.find(isSame)?.why
  const children = source.report.scopes
    .filter(({ path }) => isSame({ path: path.slice(0, -1) }))
    .sort((a, b) => (b.share ?? 0) - (a.share ?? 0))
  const { average, share, counts, target, materials, materialsAt } = scope
  const pictures = source.recording.facts!.pictures?.scopes.filter(isSame) ?? []
  const picture = pictures.find(({ kind }) => kind === 'pixels' || kind === 'pass')
  const places = (stack: ScopeReport['stack']) => stack?.slice(0, MOST.places).map(placeOf)
  const shareOf = (each: ShaderFunction) => ({
    share: each.share,
    at: placeOf(each.stack[0]),
    compiledLine: each.compiledLine,
  })
  return {
    summary: sentences(
      average.gpuMs !== null &&
        `It takes ${formatAmount(average.gpuMs)} ms on the GPU${share === null ? '' : `, ${formatPercent(share)} of the frame`}.`,
      why &&
        `Leaving it out saves ${savingWords({ ms: why.savedMs, interval: why.interval }, studied!.why!.frameMs)}.`,
      why?.cause && `The cause is ${CAUSE_WORDS[why.cause]}.`,
      !why &&
        (children.length > 0
          ? 'Ask about one of its `children` for a cause.'
          : 'No experiment could be run on it.'),
      others.length > 0 && 'It is the slowest of several that match.',
    ),
    next: why ? 'try_change leaves it out, or times an edit of its fragment shader.' : undefined,
    fields: {
      scope: scopeLabel(scope),
      context: contextOf(source, all),
      gpuMs: average.gpuMs,
      cpuMs: average.cpuMs,
      draws: scope.draws,
      primitives: counts?.primitives,
      target: target ? formatTarget(target) : undefined,
      madeAt: places(scope.madeAt),
      drawnAt: places(scope.stack),
      shaderAt: placeOf(scope.shaderAt),
      loadedFrom: scope.loadedFrom ?? undefined,
      ...(why && {
        cause: why.cause,
        found: why.message,
        change: why.advice,
        savedMs: why.savedMs,
        interval: why.interval,
      }),
      features: why?.shader?.features.slice(0, MOST.features),
      functions: why?.functions?.slice(0, MOST.functions).map((each) => ({
        what: functionWords(each),
        share: each.share,
        selfShare: each.selfShare,
      })),
      statements: why?.shader?.statements
        .slice(0, MOST.statements)
        .map((each) => ({ code: each.code, ...shareOf(each) })),
      materials: (why?.materials ?? materials?.map((name) => ({ name })))
        ?.slice(0, MOST.materials)
        .map((each) => ({ ...each, at: placeOf(materialsAt?.[materials!.indexOf(each.name)]) })),
      children: children
        .slice(0, MOST.children)
        .map((each) => ({ scope: scopeLabel(each), gpuMs: each.average.gpuMs })),
      alsoMatching: others.slice(0, MOST.matches).map((each) => scopeLabel(each.scope)),
      notes: studied === source.report ? [] : studied?.why?.notes,
    },
    images: picture && [
      [picture.kind === 'pass' ? 'Its target' : 'The pixels that it draws', picture.image],
    ],
  }
}

export function triedAnswer({
  saved,
  frameMs,
  picture,
  pictures,
}: TriedChange & { frameMs: number; pictures?: ChangePictures }): Answer {
  const [low, high] = saved.interval
  const outcome =
    low > 0
      ? `It saves ${savingWords(saved, frameMs)}.`
      : high < 0
        ? `It is slower by ${savingWords({ ms: -saved.ms, interval: [-high, -low] }, frameMs)}.`
        : `No saving shows above the noise: ${savingWords(saved, frameMs)}.`
  const isShown = pictures && picture && picture.verdict !== 'same'
  return {
    summary: sentences(
      outcome,
      pictureSentence(picture),
      'That is of this one frame, and the page is unchanged.',
    ),
    next: low > 0 && picture?.verdict !== 'changed' ? HOW_TO_PROVE : undefined,
    fields: {
      savedMs: saved.ms,
      interval: saved.interval,
      frameMs,
      picture: picture?.verdict ?? 'unknown',
      changedShare: picture?.changedShare,
      pictureError: picture?.error,
    },
    images: isShown
      ? [
          ['Before, where it shows most', pictures.before],
          ['After', pictures.after],
          [DIFFERENCE_CAPTION, pictures.difference],
        ]
      : undefined,
  }
}
