import { forEngine, type Rule } from './rule.js'

const REUSE = {
  'three.js': 'Reuse objects: make each Vector3 or Matrix4 once, and set() or copy() into it.',
  'Babylon.js':
    'Reuse objects: take the …ToRef and …InPlace forms of the vector and matrix methods.',
}

export const garbageCollection: Rule = ({ causes: [{ subject, stack }] }, _, setting) => ({
  what: 'collecting garbage',
  remarks: [stack.length > 0 && subject !== 'garbage collection' && `set off in ${subject}`],
  advice:
    forEngine(setting, REUSE) ??
    'Make fewer objects and arrays while drawing: reuse them, or keep the data in typed arrays.',
})
