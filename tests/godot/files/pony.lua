base = "biped"
model = "../../demo/horse.glb"
