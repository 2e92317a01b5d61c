-- Two made-up turns to the left, as an animator might export them: where the root is at evenly
-- spaced times, as seen from where it began. The horse steps forward and across, in a tight arc.

---@class root_motion.Clip
---@field seconds number
---@field angle number the yaw of its last key
---@field keys number[][] each is { x, z, yaw }

local clips = {}

---@type table<string, root_motion.Clip>
clips.by_name = {
  quarter = {
    seconds = 0.9,
    angle = 90,
    keys = {
      { 0, 0, 0 },
      { -0.04, -0.05, 4 },
      { -0.18, -0.16, 15 },
      { -0.44, -0.28, 33 },
      { -0.82, -0.31, 57 },
      { -1.1, -0.23, 75 },
      { -1.25, -0.14, 86 },
      { -1.3, -0.1, 90 },
    },
  },
  half = {
    seconds = 1.5,
    angle = 180,
    keys = {
      { 0, 0, 0 },
      { -0.07, -0.07, 6 },
      { -0.28, -0.22, 22 },
      { -0.65, -0.32, 46 },
      { -1.08, -0.24, 74 },
      { -1.47, 0.09, 106 },
      { -1.62, 0.51, 134 },
      { -1.57, 0.89, 158 },
      { -1.46, 1.12, 174 },
      { -1.4, 1.2, 180 },
    },
  },
}

---@param angle number
---@return string name of the clip that needs least stretching
function clips.choose(angle) return math.abs(angle) < 130 and "quarter" or "half" end

---@param clip root_motion.Clip
---@param time number
---@return lope.Vec position
---@return number yaw
function clips.sample(clip, time)
  local place = math.min(time / clip.seconds, 1) * (#clip.keys - 1)
  local index = math.min(math.floor(place), #clip.keys - 2)
  local a, b, t = clip.keys[index + 1], clip.keys[index + 2], place - index
  return lope.vec(a[1], 0, a[2]):lerp({ b[1], 0, b[2] }, t), a[3] + (b[3] - a[3]) * t
end

return clips
