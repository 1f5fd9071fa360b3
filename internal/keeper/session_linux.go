package keeper

const keychainProgram = ""

func isTermMeant() bool { return true }
