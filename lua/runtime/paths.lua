-- Finding the file that a name stands for.

local native = require "runtime.native"

local paths = {}

local LONGEST = 4096 -- bytes
local SCHEME = "^%a+://" -- a host's, as in "res://horse.lua"
local DRIVE, SHARE = "^%a:/", "^//%f[^/]" -- as in "C:/horse.lua" and "//server/game/horse.lua"

---Normalizes a path, so that one file has one path however it was named.
local function tidy(path)
  local top = string.match(path, SCHEME)
    or string.match(path, DRIVE)
    or string.match(path, SHARE)
    or string.match(path, "^/?")
  local parts = {}
  for part in string.gmatch(path, "[^/]+", #top + 1) do
    -- On Windows, a part with a backslash is several names.
    local last = parts[#parts]
    if part == ".." and last and last ~= ".." and not string.find(last, "\\", 1, true) then
      parts[#parts] = nil
    elseif part ~= "." then
      parts[#parts + 1] = part
    end
  end
  local tidied = top .. table.concat(parts, "/")
  if tidied == "" then return path end
  -- Past a symbolic link, ".." does not lead back.
  if string.find(path, "..", 1, true) and not native.exists(tidied) then return path end
  return tidied
end

---@param name string
---@param file string? the file that names it
---@return string
function paths.beside(name, file)
  if #name > LONGEST then return string.sub(name, 1, LONGEST) end -- and so it cannot be read
  local absolute = string.find(name, "^[/\\]") or string.find(name, "^%a+:[/\\]")
  local folder = not absolute and file and string.match(file, "^.*[/\\]") or ""
  return tidy(folder .. name)
end

---For a name in a call: beside the calling file, or else in the working directory.
---@param name string
---@param file string?
---@return string
function paths.for_call(name, file)
  local near = paths.beside(name, file)
  if file and not native.exists(near) and native.exists(name) then return paths.beside(name) end
  return near
end

---@param path string
---@return string name "careful.lua" for "ai/careful.lua"
function paths.without_folder(path) return (string.match("/" .. path, "^.*[/\\](.*)")) end

---@return string name "careful" for "ai/careful.lua"
function paths.stem(path)
  local name = paths.without_folder(path)
  return (string.gsub(name, "%.[Ll][Uu][Aa]$", ""))
end

---Whether a name is that of a file, and not of a preset or a stock behaviour.
function paths.is_file(name) return string.find(name, "[./\\]") ~= nil end

return paths
