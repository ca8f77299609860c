// Follows the calls that say more of a thing than its constructor does.

import { holderOf } from '../hooks/wraps.js'
import { Allowance } from './allowance.js'
import type { OnBirth } from './birthmarks.js'
import { originHere, originsOf, setOrigin } from './origins.js'

const DRAWING_COMPONENT = /^(render|model|light|camera|particlesystem|sprite|element|gsplat)$/

/** Outermost first. */
const runningPasses: object[] = []
const followed = new WeakSet<object>()

/** The innermost pass of a composer that is drawing. */
export function runningPass(): object | undefined {
  return runningPasses.at(-1)
}

/** Undefined if that class is followed already. */
export function newHolderOf(thing: object, method: string): object | undefined {
  const holder = holderOf(thing, method)
  if (!holder || followed.has(holder)) return undefined
  followed.add(holder)
  return holder
}

export const followPasses: OnBirth = (pass, isNewKind, wraps) => {
  if (!isNewKind) return
  wraps.add(newHolderOf(pass, 'render'), 'render', (wrap) => {
    return function (this: object, ...args) {
      runningPasses.push(this)
      try {
        return wrap.inner.apply(this, args)
      } finally {
        runningPasses.pop()
      }
    }
  })
}

/** PlayCanvas declares its fields, which no setter sees. An entity goes by what makes it draw. */
export const followComponents: OnBirth = ({ root }, _, wraps) => {
  const allowance = new Allowance()
  wraps.add(newHolderOf(root, 'addComponent'), 'addComponent', (wrap) => {
    return function (this: { name?: string }, ...args) {
      const [loaded] = originsOf([args[1]?.meshInstances?.[0]?.mesh]) ?? []
      if (loaded?.loadedFrom)
        setOrigin(this, { ...loaded, loadedFrom: `${loaded.loadedFrom} > ${this.name}` })
      else if (DRAWING_COMPONENT.test(args[0]) && allowance.take()) setOrigin(this, originHere())
      return wrap.inner.apply(this, args)
    }
  })
}
