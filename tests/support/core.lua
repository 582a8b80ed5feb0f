-- The private functions of lib/.
return require("support.modules").core
