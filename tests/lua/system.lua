-- Files, folders and commands, for tests.

local lu = require "luaunit"

local system = {}

function system.quote(word) return "'" .. tostring(word):gsub("'", [['\'']]) .. "'" end

function system.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

function system.write(path, text)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
  return path
end

-- Runs a shell command, or a list of words. Returns its `status`, `out` and `err`.
function system.run(command, folder)
  if type(command) == "table" then
    local words = {}
    for index, word in ipairs(command) do
      words[index] = system.quote(word)
    end
    command = table.concat(words, " ")
  end
  local errors = os.tmpname()
  local line = ("(cd %s && %s) 2>%s"):format(system.quote(folder or "."), command, errors)
  local pipe = assert(io.popen(line))
  local out = pipe:read "a"
  local _, how, code = pipe:close()
  local err = system.read(errors)
  os.remove(errors)
  return { status = how == "exit" and code or 128 + code, out = out, err = err }
end

-- The output of a command that must succeed, without its last newline.
function system.output(command, folder)
  local result = system.run(command, folder)
  if result.status ~= 0 then
    error(("exit status %d\n%s%s"):format(result.status, result.out, result.err), 2)
  end
  return (result.out:gsub("\n$", ""))
end

function system.list(folder)
  local names = {}
  for name in system.output({ "ls", "-A", folder }):gmatch "[^\n]+" do
    names[#names + 1] = name
  end
  return names
end

-- A temporary folder, removed when its `<close>` variable goes out of scope, or it is collected.
function system.folder(files)
  local path = system.output "mktemp -d"
  for name, text in pairs(files or {}) do
    system.write(path .. "/" .. name, text)
  end
  local function remove(folder)
    setmetatable(folder, nil)
    system.output { "rm", "-rf", path }
  end
  return setmetatable({ path = path }, { __close = remove, __gc = remove })
end

-- The path of a file of outside test data. Without LOPE_TEST_DATA, it skips the test.
function system.data(name)
  local folder = os.getenv "LOPE_TEST_DATA" or ""
  lu.skipIf(folder == "", ("needs %s: set LOPE_TEST_DATA"):format(name))
  return folder .. "/" .. name
end

local here = debug.getinfo(1, "S").source:match "^@(.*)/"
system.root = system.output("pwd -P", here .. "/../..")
system.build = os.getenv "LOPE_BUILD" or system.root .. "/build/test"
if system.build:sub(1, 1) ~= "/" then system.build = system.output "pwd" .. "/" .. system.build end

return system
