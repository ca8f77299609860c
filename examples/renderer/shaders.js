{
  const CAMERA = `
    uniform float time;
    const vec3 SUN = normalize(vec3(.7, .55, .35));
    mat3 lookAlong(vec3 back) {
      vec3 right = normalize(cross(vec3(0, 1, 0), back));
      return mat3(right, cross(back, right), back);
    }
    vec3 eye() { return vec3(sin(time * .15) * 13., 7.5, cos(time * .15) * 13.); }
    vec3 toSunSpace(vec3 world) { return world * lookAlong(SUN) / vec3(13, 13, -16); }`

  // Boxes are made from their vertex and instance numbers, so there are no buffers to set up.
  const BOXES = `${CAMERA}
    uniform int kind; // 0 floor, 1 columns, 2 lamps
    uniform bool fromSun;
    out vec3 position;
    flat out vec3 normal;
    flat out vec4 paint;
    void main() {
      int face = gl_VertexID / 6, corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];
      float side = face < 3 ? 1. : -1.;
      vec3 n = vec3(equal(ivec3(face % 3), ivec3(0, 1, 2)));
      vec3 local = side * (n + n.zxy * (float(corner & 1) * 2. - 1.)) + n.yzx * (float(corner >> 1) * 2. - 1.);
      float id = float(gl_InstanceID);
      if (kind == 0) {
        position = local * vec3(40, .1, 40) - vec3(0, .1, 0);
        paint = vec4(.3, .32, .38, 0);
      } else if (kind == 1) {
        vec2 cell = (vec2(gl_InstanceID % 13, gl_InstanceID / 13) - 6.) * 1.15;
        float height = .15 + 1.3 * exp(-dot(cell, cell) / 45.) * (.55 + .45 * sin(length(cell) * 1.1 - time));
        position = local * vec3(.38, height, .38) + vec3(cell.x, height, cell.y);
        paint = vec4(mix(vec3(.35, .45, .7), vec3(.95, .85, .75), height / 1.3), 0);
      } else {
        position = local * .16 + lampPosition(id);
        paint = vec4(lampColour(id), 1);
      }
      normal = n * side;
      vec3 view = (position - eye()) * lookAlong(normalize(eye()));
      gl_Position = fromSun
        ? vec4(toSunSpace(position), 1)
        : vec4(view.xy * vec2(1.35, 2.4), -view.z - 1., -view.z);
    }`

  const LAMPS = `
    uniform float lampTime;
    vec3 lampColour(float id) { return .55 + .45 * cos(id * .8 + vec3(0, 2, 4)); }
    vec3 lampPosition(float id) {
      float angle = id * .785 + lampTime * .4, radius = 5.5 + 2. * sin(id * 2.4);
      return vec3(cos(angle) * radius, 2.4 + .5 * sin(lampTime + id), sin(angle) * radius);
    }`

  const SCREEN = `
    out vec2 uv;
    void main() {
      uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.;
      gl_Position = vec4(uv * 2. - 1., 0, 1);
    }`

  const FROM_G_BUFFER = `
    uniform sampler2D positions, normals, paints;
    in vec2 uv;
    out vec4 colour;`

  /** Each program's vertex and fragment shader. */
  window.shaders = {
    depth: [LAMPS + BOXES, 'void main() {}'],
    geometry: [
      LAMPS + BOXES,
      `in vec3 position;
      flat in vec3 normal;
      flat in vec4 paint;
      out vec4 layers[3];
      void main() {
        layers[0] = vec4(position, 1);
        layers[1] = vec4(normal, 0);
        layers[2] = paint;
      }`,
    ],
    sun: [
      SCREEN,
      `${CAMERA}${FROM_G_BUFFER}
      uniform sampler2D shadowMap;
      void main() {
        vec4 position = texture(positions, uv), paint = texture(paints, uv);
        vec3 normal = texture(normals, uv).xyz;
        vec3 seen = toSunSpace(position.xyz + normal * .06) * .5 + .5;
        float lit = 0.;
        for (int tap = 0; tap < 4; tap++) {
          vec2 offset = (vec2(tap & 1, tap >> 1) - .5) / 1024.;
          lit += step(min(seen.z - .002, 1.), texture(shadowMap, seen.xy + offset).r) / 4.;
        }
        vec3 light = vec3(.05, .07, .13) + vec3(1, .75, .5) * .6 * lit * max(dot(normal, SUN), 0.);
        float fog = position.w * exp(-dot(position.xz, position.xz) / 260.);
        colour = vec4(mix(vec3(.004, .006, .014), paint.rgb * (light + paint.a * 14.), fog), 1);
      }`,
    ],
    lamps: [
      SCREEN,
      `${LAMPS}${FROM_G_BUFFER}
      void main() {
        vec3 position = texture(positions, uv).xyz, normal = texture(normals, uv).xyz, light = vec3(0);
        for (float id = 0.; id < 8.; id++) {
          vec3 toLamp = lampPosition(id) - position;
          light += lampColour(id) * max(dot(normal, normalize(toLamp)), 0.) * 1.8 / (.3 + dot(toLamp, toLamp));
        }
        colour = vec4(light * texture(paints, uv).rgb, 0);
      }`,
    ],
    threshold: [
      SCREEN,
      `uniform sampler2D source;
      in vec2 uv;
      out vec4 colour;
      void main() { colour = max(texture(source, uv) - 1., 0.); }`,
    ],
    blur: [
      SCREEN,
      `uniform sampler2D source;
      uniform vec2 stride;
      in vec2 uv;
      out vec4 colour;
      void main() {
        colour = vec4(0);
        for (float tap = -6.; tap <= 6.; tap++) {
          colour += texture(source, uv + stride * tap) * exp(-tap * tap / 14.) * .153;
        }
      }`,
    ],
    toneMap: [
      SCREEN,
      `uniform sampler2D scene, glow;
      in vec2 uv;
      out vec4 colour;
      void main() {
        vec3 light = texture(scene, uv).rgb + texture(glow, uv).rgb * 1.2;
        colour = vec4(pow(1. - exp(-light * 1.4), vec3(.4545)), 1);
      }`,
    ],
  }
}
