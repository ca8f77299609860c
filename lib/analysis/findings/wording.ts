// Puts a charge into words, by the rule for its kind.

import { NS_PER_MS } from '../../model/recording.js'
import type { Finding } from '../report-types.js'
import type { Charge } from './charges.js'
import { blockingCall } from './rules/blocking-call.js'
import { compile } from './rules/compile.js'
import { garbageCollection } from './rules/garbage-collection.js'
import { gpuSpike } from './rules/gpu-spike.js'
import { resize } from './rules/resize.js'
import type { Occasion, Rule, Setting } from './rules/rule.js'
import { script } from './rules/script.js'
import { upload } from './rules/upload.js'

export type { Setting }

const RULES: Record<Exclude<Charge['kind'], 'machine'>, Rule> = {
  compile,
  upload,
  'blocking-call': blockingCall,
  resize,
  script,
  'garbage-collection': garbageCollection,
  'gpu-spike': gpuSpike,
}

/** The machine's charge is no finding. */
export function toFinding(charge: Charge, occasion: Occasion, setting: Setting): Finding {
  const { ns, bytes } = charge
  const kind = charge.kind as keyof typeof RULES
  const { when, words } = occasion
  const {
    subject = charge.subject,
    stack = charge.stack,
    what,
    remarks,
    advice,
  } = RULES[kind](charge, when, setting)
  const occasioned =
    when === 'every frame' ? `${what} in ${words}` : words ? `${what} (${words})` : what
  const message = [occasioned, ...(remarks ?? []).filter(Boolean)].join(', ')
  return {
    kind,
    subject,
    message,
    advice,
    when,
    ms: ns / NS_PER_MS,
    bytes: bytes || null,
    frames: [],
    stack,
    picture: null,
  }
}
