// Checks the pictures of a saved recording. A page will show them, so only images of the stated type and
// within the bounds get through. Times don't depend on them, so a bad one is left out and the rest are read.

import { MAX_FIXES } from '../../model/fixes.js'
import {
  MAX_PICTURE_CHARACTERS,
  MAX_PICTURE_NOTES,
  MAX_SCOPE_PICTURES,
  type Image,
  type Pictures,
  type ScopePicture,
} from '../../model/pictures.js'
import { isObject } from './loose-json.js'
import * as schema from './key-schema.js'
import { fits } from './key-schema.js'

export const PICTURE_LOSS_NOTE =
  "Some of the file's pictures were damaged or over a limit, and are left out."

export function isImage(value: unknown): value is Image {
  return fits(schema.image, value)
}

/** Keeps fields that it doesn't know. `onLoss` is called for each part that is left out. */
export function readPictures(saved: unknown, onLoss: () => void): Pictures | undefined {
  if (saved === undefined) return undefined
  if (!isObject(saved)) return void onLoss()
  let roomCharacters = MAX_PICTURE_CHARACTERS
  const takesRoom = ({ base64 }: Image) => {
    if (base64.length > roomCharacters) return false
    roomCharacters -= base64.length
    return true
  }
  const soundOf = <Item>(
    list: unknown,
    most: number,
    isSound: (item: unknown) => boolean,
  ): Item[] => {
    const all = Array.isArray(list) ? list : list === undefined ? [] : [null]
    const sound = all.slice(0, most).filter(isSound)
    if (sound.length < all.length) onLoss()
    return sound
  }
  const page = isImage(saved.page) && takesRoom(saved.page) ? saved.page : undefined
  if (!page && saved.page !== undefined) onLoss()
  const scopes = soundOf<ScopePicture>(
    saved.scopes,
    MAX_SCOPE_PICTURES,
    (each) => fits(schema.scopePicture, each) && takesRoom(each.image),
  )
  const fixes = soundOf<NonNullable<Pictures['fixes']>[number]>(
    saved.fixes,
    MAX_FIXES,
    (each) =>
      fits(schema.fixPictures, each) && [each.before, each.after, each.difference].every(takesRoom),
  )
  return {
    ...saved,
    page,
    scopes,
    fixes: fixes.length > 0 ? fixes : undefined,
    notes: soundOf(saved.notes, MAX_PICTURE_NOTES, (note) => fits(schema.word, note)),
  }
}
