---@meta _
-- Cameras.

---@class lope.CameraSetting
---@field name string
---@field unit string
---@field meaning string
---@field kind "number"
---@field min number
---@field max number
---@field default number

---Every setting of a camera, in order.
---@return lope.CameraSetting[]
function lope.camera_settings() end

---A follow camera, with its target's up and a yaw of its own.
---@class lope.Camera
---@field valid boolean false once it is removed
---@field position lope.Vec
---@field look lope.Vec a unit direction
---@field frame lope.Frame a read-only live view
---@field pitch number now; negative looks down
---@field target lope.Mover?
local Camera = {}

---What a camera's tuning file may return.
---@class lope.CameraTuning: lope.CameraSettings
---@field base? string another such file

---Settings that are given here override the tuning.
---@class lope.CameraOptions: lope.CameraSettings
---@field target? lope.Mover
---@field tuning? string|lope.CameraTuning a file or a table
---@field position? lope.VecLike without a target: the feet to follow
---@field up? lope.VecLike without a target; default against the gravity there
---@field facing? lope.VecLike default the target's

---Turns the view at once, within the pitch limits.
---@param yaw number left is positive
---@param pitch? number up is positive
function Camera:orbit(yaw, pitch) end

---@param right number
---@param forward number
---@return lope.Vec direction the stick for `mover:move`, of length at most 1
function Camera:input(right, forward) end

---@return number[] matrix 16 numbers by columns, from world to view space
function Camera:view_matrix() end

---Drops the target, and follows these feet in the next step.
---@param position lope.VecLike
---@param up? lope.VecLike else against the gravity there
function Camera:follow(position, up) end

---@param target lope.Mover? the camera swings over; with nil it stays where it is
function Camera:set_target(target) end

---Snaps the camera to where it would settle.
function Camera:cut() end

---@param key lope.CameraSettingName
---@return number
function Camera:get(key) end

---Overrides settings for this camera, across reloads.
---@param settings lope.CameraSettings
function Camera:set(settings) end

---@param key lope.CameraSettingName
function Camera:unset(key) end

function Camera:remove() end
