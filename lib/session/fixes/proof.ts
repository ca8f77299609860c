// A fix on its way from a suspicion to a finding.

import type { FixStep } from '../../model/edits.js'
import type { Fix } from '../../model/fixes.js'
import type { ChangePictures } from '../../model/pictures.js'
import type { PictureChange } from '../../model/why.js'

export const SAME_PICTURE: PictureChange = { verdict: 'same', changedShare: 0, error: 0 }

export interface Proof {
  fix: Fix
  /** What it does to the frame. Empty if it changes nothing in one. */
  steps: FixStep[]
  /** It is worth telling whatever time it saves here. */
  standsAlone?: boolean
  pictures?: ChangePictures
}
