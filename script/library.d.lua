---@meta

---@class marrow.Class
---@field Super any

---@class marrow.Timer

---@class marrow.Event<T>
---@field Bind fun(self, listener: marrow.Object, handler: string|fun(value: T))
---@field Unbind fun(self, listener: marrow.Object)
---@field Broadcast fun(self, value: T?)

---Declares a class. A property is a prop(...), or a new default for an inherited one.
---@generic T
---@param name `T`
---@param parent string|marrow.Object|marrow.Class
---@param properties? table<string, any>
---@return T
function class(name, parent, properties) end

---Describes a new property of a class.
---@param type string|marrow.Object|marrow.Class
---@param default? any
---@param flags? string as in a uprop tag
function prop(type, default, flags) end

---Makes an object of a class, or an instance of the prefab at an asset's path.
---@generic T
---@param class `T`
---@param outer? marrow.Object
---@param name? string
---@return T
---@overload fun(class: marrow.Class, outer?: marrow.Object, name?: string): any
function spawn(class, outer, name) end

---Copies an object and those inside it, beside it or into outer.
---@generic T
---@param object T
---@param outer? marrow.Object
---@return T
function duplicate(object, outer) end

---Gives an object another outer and name.
---@param object marrow.Object
---@param outer? marrow.Object
---@param name? string
function move(object, outer, name) end

---Ends the life of an object and those inside it.
---@param object marrow.Object?
function destroy(object) end

---Returns the object at a path, or nil.
---@param path string
---@param outer? marrow.Object
---@return any
function find(path, outer) end

---Returns the asset at a path, or an object inside one, loaded if need be. A Soft reads as such a path.
---@param path string? nil gives nil
---@return any
function loadasset(path) end

---Lists the objects of a class, oldest first.
---@generic T
---@param class `T`
---@param outer? marrow.Object
---@return T[]
---@overload fun(class: marrow.Class, outer?: marrow.Object): any[]
function findall(class, outer) end

---@param name string
---@return marrow.Class?
function findclass(name) end

---@param value any
---@return boolean
function isvalid(value) end

---@param value any an object or a class
---@param class string|marrow.Object|marrow.Class
---@return boolean
function isa(value, class) end

---Reports whether an object has a property or a function.
---@param object marrow.Object
---@param name string
---@return boolean
function has(object, name) end

---@param object marrow.Object
---@return marrow.Class
function classof(object) end

---@param object marrow.Object
---@return any
function outerof(object) end

---@param object marrow.Object
---@return string
function nameof(object) end

---Returns a copy of a struct, list or map that no longer follows its object.
---@generic T
---@param value T
---@return T
function copy(value) end

---Returns a deep copy as ordinary tables, for libraries that take only those.
---@param value any
---@return any
function totable(value) end

---Returns the path that an object of a prefab's instance stands for.
---@param object marrow.Object
---@return string?
function prefabof(object) end

---Runs a function as a task, which may wait, and ends with its owner.
---@param owner marrow.Object
---@param body function
---@return thread
function start(owner, body, ...) end

---Suspends the task for some seconds of game time, until an event, whose value it
---returns, or until a load is done, whose root it returns.
---@param what? any
---@param timeout? number seconds after which a wait for an event gives nil
---@return any
---@return string? # why a load failed
function wait(what, timeout) end

---Suspends the task until one of the events fires.
---@param timeout number? seconds, or nil for none
---@param ... marrow.Event<any>
---@return integer? # the event's number, or nil at the timeout
---@return any # its value
function waitfor(timeout, ...) end

---Calls the owner's function of that name once. The timer is saved with its owner.
---@param owner marrow.Object
---@param seconds number
---@param name string
---@return marrow.Timer
function after(owner, seconds, name) end

---Calls the owner's function of that name once for each period that passes.
---@param owner marrow.Object
---@param seconds number
---@param name string
---@return marrow.Timer
function every(owner, seconds, name) end

---Ends a task, a timer, or all of an object's timers that call a function.
---@param what thread|marrow.Timer|marrow.Object
---@param name? string
function stop(what, name) end
