/* The shaders. Their positions count from the eye, along the world's axes. */
#ifndef LOPE_PLAY_SHADERS_H
#define LOPE_PLAY_SHADERS_H

#define GLSL(...) #__VA_ARGS__

/* clang-format off */
static const char shared_source[] = "#version 330 core\n" GLSL(
    uniform mat3 view, sun; /* each column is an axis: right, up and forward */
    uniform vec3 origin, up, shadow_center;
    uniform vec2 screen, planes;
    uniform float focal, shadow_range, opacity, lit;

    const vec3 HORIZON = vec3(0.82, 0.89, 0.95);

    vec3 sky(vec3 ray) {
        float rise = dot(ray, up);
        vec3 deep = rise > 0.0 ? vec3(0.27, 0.50, 0.86) : vec3(0.36, 0.50, 0.72);
        return mix(HORIZON, deep, 1.0 - exp(-3.0 * abs(rise)));
    }

    /* In the shadow map's cube, which is deeper than it is wide. */
    vec3 under_sun(vec3 place) {
        return ((place - shadow_center) * sun).xzy / shadow_range * vec3(1.0, 1.0, -0.25);
    }
);

static const char inputs_source[] = GLSL(
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec3 normal_in;
    layout(location = 2) in vec3 uvw_in;
    layout(location = 3) in vec4 colour_in;
);

static const char sky_vertex[] = GLSL(
    out vec3 ray;
    void main() {
        vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
        ray = view * vec3(corner * screen / 2.0, focal);
        gl_Position = vec4(corner, 1.0, 1.0);
    }
);

static const char sky_fragment[] = GLSL(
    in vec3 ray;
    out vec4 pixel;
    void main() { pixel = vec4(sky(normalize(ray)), 1.0); }
);

static const char shadow_vertex[] = GLSL(
    void main() { gl_Position = vec4(under_sun(position + origin), 1.0); }
);

static const char shadow_fragment[] = GLSL(
    void main() {}
);

static const char surface_vertex[] = GLSL(
    centroid out vec3 place, normal;
    out vec3 uvw;
    centroid out vec4 colour;
    void main() {
        place = position + origin;
        normal = normal_in;
        uvw = uvw_in;
        colour = colour_in;
        vec3 seen = place * view;
        float depth = (seen.z * (planes.y + planes.x) - 2.0 * planes.x * planes.y);
        gl_Position = vec4(seen.xy * 2.0 * focal / screen, depth / (planes.y - planes.x), seen.z);
    }
);

static const char surface_fragment[] = GLSL(
    uniform sampler2DShadow shadow_map;
    centroid in vec3 place, normal;
    in vec3 uvw;
    centroid in vec4 colour;
    out vec4 pixel;

    /* From -1 to 1: a square wave along each axis, averaged over the pixel by its integral. */
    float checker(vec3 at) {
        vec3 width = fwidth(at) + 0.002;
        vec3 wave = 2.0 * (abs(fract((at - width / 2.0) / 2.0) - 0.5) -
                           abs(fract((at + width / 2.0) / 2.0) - 0.5)) / width;
        return wave.x * wave.y * wave.z;
    }

    float sunshine(vec3 facing) {
        float texel = 1.0 / float(textureSize(shadow_map, 0).x);
        vec3 spot = under_sun(place + facing * 4.0 * texel * shadow_range);
        vec3 at = spot / 2.0 + 0.5;
        float sum = 0.0;
        for (int i = 0; i < 4; i++)
            sum += texture(shadow_map, at + vec3(vec2(i / 2, i % 2) - 0.5, -0.1) * texel);
        float edge = max(abs(spot.x), max(abs(spot.y), abs(spot.z)));
        return mix(sum / 4.0, 1.0, smoothstep(0.85, 1.0, edge));
    }

    void main() {
        vec3 ray = normalize(place);
        vec3 facing = normalize(gl_FrontFacing ? normal : -normal);
        float pattern = 1.0 + 0.055 * checker(uvw) + 0.03 * checker(uvw / 10.0);
        float direct = max(dot(facing, sun[1]), 0.0) * sunshine(facing);
        float skyward = dot(facing, up) / 2.0 + 0.5;
        vec3 ambient = mix(vec3(0.48, 0.46, 0.44), vec3(0.60, 0.63, 0.71), skyward);
        vec3 light = ambient + vec3(0.46, 0.42, 0.32) * direct + 0.12 * abs(dot(facing, ray));
        float haze = 1.0 - exp(-6.0 * length(place) / planes.y);
        vec3 shaded = mix(colour.rgb * light * pattern, sky(ray), haze);
        pixel = vec4(mix(colour.rgb, shaded, lit), colour.a * opacity);
    }
);

static const char text_vertex[] = GLSL(
    uniform sampler2D panel;
    uniform vec2 corner; /* pixels from the top left */
    out vec2 texel;
    void main() {
        texel = vec2(gl_VertexID % 2, gl_VertexID / 2) * vec2(textureSize(panel, 0));
        gl_Position = vec4(((corner + texel) / screen * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    }
);

static const char text_fragment[] = GLSL(
    uniform sampler2D panel;
    in vec2 texel;
    out vec4 pixel;
    void main() { pixel = texelFetch(panel, ivec2(texel), 0); }
);
/* clang-format on */

#endif
