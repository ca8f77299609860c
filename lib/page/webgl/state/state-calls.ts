// The calls that change what `GlState` keeps a copy of.

import { rowsFor, type Args, type CallHook, type CallTable } from '../../hooks/calls.js'
import { imageSize } from '../../hooks/image-size.js'
import type { GlState } from './gl-state.js'
import type { ImageSize } from './surfaces.js'

const UNSIGNED_BYTE = 0x1401
const TEXTURE_BASE_LEVEL = 0x813c
const TEXTURE_MAX_LEVEL = 0x813d
/** With fewer, `texImage2D` is given an image and no size. */
const SIZED_IMAGE_ARGUMENTS = 9

type Row = CallHook<GlState>

export function stateCalls(): CallTable<GlState> {
  return {
    getExtension: { after: (state, _, extension) => extension && state.addExtension(extension) },
    getError: { around: ({ errors }, args, proceed) => errors.answer(() => proceed(...args)) },

    linkProgram: { after: ({ programs }, [program]) => programs.read(program) },
    useProgram: {
      before: ({ bindings }) => bindings.beginProgramChange(),
      after: ({ bindings }, args) => bindings.useProgram(args[0]),
    },

    bindFramebuffer: { after: ({ bindings }, args) => bindings.bindFramebuffer(args[0], args[1]) },
    deleteFramebuffer: {
      after({ bindings }, [framebuffer]) {
        if (framebuffer === bindings.framebuffer) bindings.drawTo(null)
      },
    },
    ...rowsFor(['framebufferTexture2D', 'framebufferRenderbuffer'], attaching(3)),
    framebufferTextureLayer: attaching(2),

    bindTexture: {
      beforeHot: ({ surfaces }, _gl, _target, texture) => surfaces.bindTexture(texture),
    },
    ...rowsFor<GlState>(['deleteTexture', 'deleteRenderbuffer'], {
      after: ({ surfaces }, [object]) => surfaces.forget(object),
    }),

    // Every call that defines a texture needs a row, or one that began as a placeholder keeps that size.
    texImage2D: defining((args) =>
      args.length < SIZED_IMAGE_ARGUMENTS
        ? { width: 0, height: 0, ...imageSize(args[5] ?? {}), type: args[4] }
        : { width: args[3], height: args[4], type: args[7] },
    ),
    texImage3D: defining((args) => ({
      width: args[3],
      height: args[4],
      depth: args[5],
      type: args[8],
    })),
    compressedTexImage2D: defining((args) => ({ width: args[3], height: args[4] })),
    compressedTexImage3D: defining((args) => ({ width: args[3], height: args[4], depth: args[5] })),
    copyTexImage2D: defining((args) => ({ width: args[5], height: args[6], type: UNSIGNED_BYTE })),
    ...rowsFor<GlState>(['texStorage2D', 'texStorage3D'], {
      after: ({ surfaces }, [target, levels, format, width, height, depth]) =>
        surfaces.allocate(target, levels, { format, width, height, depth }),
    }),
    generateMipmap: { after: ({ surfaces }, [target]) => surfaces.generateMipmaps(target) },
    texParameteri: {
      before({ surfaces }, args) {
        if (args[1] === TEXTURE_BASE_LEVEL) surfaces.limitLevels(args[0], 'baseLevel', args[2])
        if (args[1] === TEXTURE_MAX_LEVEL) surfaces.limitLevels(args[0], 'maxLevel', args[2])
      },
    },

    renderbufferStorage: {
      after: ({ surfaces }, [, format, width, height]) =>
        surfaces.defineRenderbuffer({ format, width, height }),
    },
    ...rowsFor<GlState>(['renderbufferStorageMultisample', 'renderbufferStorageMultisampleEXT'], {
      after: ({ surfaces }, [, samples, format, width, height]) =>
        surfaces.defineRenderbuffer({ format, width, height, samples }),
    }),
  }
}

/** For a call that has the texture or renderbuffer as its argument number `objectAt`. */
function attaching(objectAt: number): Row {
  return {
    after({ bindings, surfaces }, args) {
      surfaces.attach(bindings.framebufferAt(args[0]), args[1], args[objectAt])
      bindings.attach()
    },
  }
}

/** For a call that begins with a target, a level and a format. */
function defining(sizeOf: (args: Args) => Omit<ImageSize, 'format'>): Row {
  return {
    after: ({ surfaces }, args) =>
      surfaces.defineLevel(args[0], args[1], { ...sizeOf(args), format: args[2] }),
  }
}
