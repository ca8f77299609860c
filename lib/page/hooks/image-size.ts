/** In pixels, of an image, video, canvas or the like. It goes by properties, which holds for another frame's objects too. */
export function imageSize(image: object): { width?: number; height?: number } {
  const any = image as Partial<HTMLImageElement & HTMLVideoElement & VideoFrame>
  return {
    width: any.naturalWidth ?? any.videoWidth ?? any.displayWidth ?? any.width,
    height: any.naturalHeight ?? any.videoHeight ?? any.displayHeight ?? any.height,
  }
}
