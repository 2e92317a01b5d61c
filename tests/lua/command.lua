-- Runs the `lope` command, and reads what it writes.

local system = require "system"

local command = { path = system.build .. "/src/cli/lope" }

-- `words` is a list, or a piece of a shell command.
function command.run(words, folder)
  if type(words) == "string" then
    return system.run(system.quote(command.path) .. " " .. words, folder)
  end
  return system.run({ command.path, table.unpack(words) }, folder)
end

-- Runs the command in a new folder that holds `files`. Adds the `csv` and `svg` texts, if it wrote
-- files of those names, to the result.
function command.among(files, words)
  local folder <close> = system.folder(files)
  local result = command.run(words, folder.path)
  for _, name in ipairs(system.list(folder.path)) do
    if name == "csv" or name == "svg" then
      result[name] = system.read(folder.path .. "/" .. name)
    end
  end
  return result
end

function command.scene(body) return "return function(world)\n" .. body .. "\nend\n" end

-- Runs a scene whose function has this body.
function command.play(body, options, files)
  local all = { ["scene.lua"] = command.scene(body) }
  for name, text in pairs(files or {}) do
    all[name] = text
  end
  return command.among(all, "run scene.lua --csv csv --svg svg " .. (options or ""))
end

local function fields(line)
  local list, place, has_quotes = {}, 1, line:find('"', 1, true)
  while place <= #line + 1 do
    local field = line:match("^[^,]*", place)
    while has_quotes and select(2, field:gsub('"', "")) % 2 == 1 do
      field = field .. assert(line:match("^,[^,]*", place + #field), "a quote is not closed")
    end
    place = place + #field + 1
    local quoted = has_quotes and field:match '^"(.*)"$'
    list[#list + 1] = quoted and quoted:gsub('""', '"') or tonumber(field) or field
  end
  return list
end

-- The rows of a CSV text as tables by column name; with a `name`, only that mover's.
function command.rows(csv, name)
  local rows, header = {}, nil
  for line in csv:gmatch "[^\n]+" do
    local values, row = fields(line), {}
    header = header or values
    if #values ~= #header then error("wrong number of fields: " .. line) end
    for index, column in ipairs(header) do
      row[column] = values[index]
    end
    if values ~= header and (name or row.mover) == row.mover then rows[#rows + 1] = row end
  end
  return rows
end

-- The value of an XPath expression. It fails if the picture is not well-formed XML.
function command.query(svg, expression)
  local folder <close> = system.folder { svg = svg }
  local value = system.output({ "xmllint", "--xpath", expression, "svg" }, folder.path)
  return tonumber(value) or value
end

-- How many elements on the map, leaving out the legend, meet an XPath condition.
function command.count(svg, condition)
  return command.query(svg, ("count(//*[@clip-path]//*[%s])"):format(condition))
end

return command
