-- Runs the code blocks of one page, in order, in a scratch folder.

local pages = require "manual.pages"
local shell = require "manual.shell"
local system = require "system"

local runner = {}

local HERE = system.root .. "/tests/lua/manual/"

-- Files that a page may name without showing them, and their places under examples/.
local PROPS = {
  ["animal.glb"] = "horse/horse.glb",
  ["camera.lua"] = "gravity/camera.lua",
  ["careful.lua"] = "meadow/careful.lua",
  ["horse.lua"] = "meadow/horse.lua",
  ["host.c"] = "host/host.c",
  ["level.obj"] = "meadow/meadow.obj",
  ["meadow.lua"] = "meadow/meadow.lua",
  ["meadow.obj"] = "meadow/meadow.obj",
}

local function file_name(block)
  return block.kind:find "^lua" and block.text:match "^%-%- ([%w_/-]+%.lua)"
end

local function write(page, name, text)
  local path = page.folder .. "/" .. name
  if name:find "/" then system.output { "mkdir", "-p", path:match "^(.*)/" } end
  system.write(path, text)
end

-- A file may name one that is shown further down, so the first version of each is there at once.
local function prepare(page, blocks)
  system.output { "cp", "-R", system.root .. "/examples", page.folder }
  for name, source in pairs(PROPS) do
    write(page, name, system.read(system.root .. "/examples/" .. source))
  end
  for index = #blocks, 1, -1 do
    local name = file_name(blocks[index])
    if name then write(page, name, blocks[index].text) end
  end
end

local function run_lua(block, page)
  local name = file_name(block)
  write(page, name or "block.lua", block.text)
  local words =
    { arg[-1], HERE .. "prelude.lua", name and "file" or "fragment", name or "block.lua" }
  for index, word in ipairs(words) do
    words[index] = system.quote(word)
  end
  return shell.run(table.concat(words, " "), page.folder)
end

local KINDS = { sh = shell.sh, console = shell.console, text = function() end }
KINDS.gdscript, KINDS.js = KINDS.text, KINDS.text

function KINDS.lua(block, page)
  local out, status = run_lua(block, page)
  if status ~= 0 then error(out, 0) end
  local shown = ""
  for line in block.text:gmatch "%-%-> ([^\n]*\n)" do
    shown = shown .. line
  end
  if shown ~= "" then shell.check_output(out, shown) end
end

KINDS["lua wrong"] = function(block, page)
  local _, status = run_lua(block, page)
  if status ~= 1 then error(("it should be refused, but the status is %d"):format(status), 0) end
end

local function compile(page, source)
  write(page, "block.c", source)
  local flags = "-std=c11 -Wall -Wextra -Werror -Wno-unused -fsyntax-only"
  local headers = "$(pkg-config --cflags lope-script)"
  return shell.run(("${CC:-cc} %s %s block.c"):format(flags, headers), page.folder)
end

-- Includes, externs and whole functions go before the function that holds the statements.
local function wrapped(text)
  local top = {}
  local function hoist(part)
    top[#top + 1] = part
    return ""
  end
  local body = ("\n" .. text):gsub("\n#include[^\n]*", hoist):gsub("\nextern [^\n]*", hoist)
  body = body:gsub("\n%a[%w_ ]* %**[%w_]+%b() %b{}", hoist)
  local form = '#include "%sprelude.h"%s\nvoid fragment(void) {%s}\n'
  return form:format(HERE, table.concat(top), body)
end

function KINDS.c(block, page)
  local out, status =
    compile(page, block.text:find "int main%(" and block.text or wrapped(block.text))
  if status ~= 0 then error(out, 0) end
end

function KINDS.json(block, page)
  write(page, "block.json", block.text)
  system.output({ "python3", "-m", "json.tool", "block.json" }, page.folder)
end

-- Returns a message for each block that failed, and why any command had to be left out.
function runner.run(name, text)
  local folder <close> = system.folder()
  local page, blocks, failures = { folder = folder.path }, pages.blocks(text), {}
  prepare(page, blocks)
  for _, block in ipairs(blocks) do
    local ok, message = false, ("a block cannot be of the kind '%s'"):format(block.kind)
    if KINDS[block.kind] then
      ok, message = pcall(KINDS[block.kind], block, page)
    end
    if not ok then failures[#failures + 1] = ("%s:%d: %s"):format(name, block.line, message) end
  end
  return failures, page.left_out
end

return runner
