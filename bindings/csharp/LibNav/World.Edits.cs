#nullable enable
using System;
using static LibNav.Calls;
using static LibNav.Native;

namespace LibNav
{
    // These calls change a world's obstacles, modifiers, links and entities.
    public sealed unsafe partial class World
    {
        /// <summary>
        /// Makes all edits of the delegate one change, which is much faster. If one fails, or the delegate throws, none
        /// takes effect and this call throws. Keep the delegate in a field, so that a frame does not allocate it.
        /// </summary>
        public void Edit(Action<World> changes) =>
            EditBatch.Run(this, changes ?? throw new ArgumentNullException(nameof(changes)));

        /// <summary>The mesh is for an obstacle whose shape is <see cref="Shape.Mesh"/>.</summary>
        public ulong AddObstacle(Obstacle obstacle, ObstacleMesh? mesh = null)
        {
            obstacle.Mesh = mesh?.Id ?? default;
            Check(nav_obstacle_add(this, obstacle, out var id));
            GC.KeepAlive(mesh);
            return id;
        }

        public void MoveObstacle(ulong id, Obstacle obstacle, ObstacleMesh? mesh = null)
        {
            obstacle.Mesh = mesh?.Id ?? default;
            Check(nav_obstacle_move(this, id, obstacle));
            GC.KeepAlive(mesh);
        }

        public void RemoveObstacle(ulong id) => Check(nav_obstacle_remove(this, id));

        public void SetPiece(string name, bool present)
        {
            using var scratch = new Scratch();
            Check(nav_piece_set(this, scratch.Text(name), Flag(present)));
        }

        public ulong AddModifier(Modifier modifier, string? area = null, string? medium = null)
        {
            using var scratch = new Scratch();
            modifier.Area = scratch.Text(area);
            modifier.Medium = scratch.Text(medium);
            Check(nav_modifier_add(this, modifier, out var id));
            return id;
        }

        public void MoveModifier(ulong id, Box volume) => Check(nav_modifier_move(this, id, volume));

        public void RemoveModifier(ulong id) => Check(nav_modifier_remove(this, id));

        public void AddLink(string name, Link link, string? action = null, string? ability = null)
        {
            using var scratch = new Scratch();
            link.Name = scratch.Text(name);
            link.Action = action == null ? link.Action : scratch.Text(action);
            link.Ability = scratch.Text(ability);
            Check(nav_link_add(this, link));
        }

        public void MoveLink(string name, Vec3 from, Vec3 to)
        {
            using var scratch = new Scratch();
            Check(nav_link_move(this, scratch.Text(name), from, to));
        }

        public void SetLink(string name, bool enabled)
        {
            using var scratch = new Scratch();
            Check(nav_link_set(this, scratch.Text(name), Flag(enabled)));
        }

        public void RemoveLink(string name)
        {
            using var scratch = new Scratch();
            Check(nav_link_remove(this, scratch.Text(name)));
        }

        /// <summary>An obstacle, relative to the entity, makes it solid. Unloading its sublevel removes it.</summary>
        public ulong AddEntity(Vec3 at, ReadOnlySpan<Property> properties = default, Obstacle? obstacle = null,
            ObstacleMesh? mesh = null, string? sublevel = null)
        {
            using var scratch = new Scratch();
            var shape = obstacle.GetValueOrDefault();
            shape.Mesh = mesh?.Id ?? default;
            var entity = RawEntity.Default;
            entity.At = at;
            entity.Properties = scratch.Properties(properties);
            entity.PropertyCount = (nuint)properties.Length;
            entity.Obstacle = obstacle.HasValue ? &shape : null;
            entity.Sublevel = scratch.Text(sublevel);
            Check(nav_entity_add(this, entity, out var id));
            GC.KeepAlive(mesh);
            return id;
        }

        public void MoveEntity(ulong id, Vec3 to) => Check(nav_entity_move(this, id, to));

        public void SetProperties(ulong entity, ReadOnlySpan<Property> properties)
        {
            using var scratch = new Scratch();
            Check(nav_entity_set_properties(this, entity, scratch.Properties(properties), (nuint)properties.Length));
        }

        public void RemoveEntity(ulong id) => Check(nav_entity_remove(this, id));

        /// <summary>A holder is any number but 0. It fails if another holder has the entity, or that is gone.</summary>
        public bool TryReserve(ulong entity, ulong holder)
        {
            Check(nav_entity_reserve(this, entity, holder, out var done));
            return done != 0;
        }

        public bool TryUnreserve(ulong entity, ulong holder)
        {
            Check(nav_entity_unreserve(this, entity, holder, out var done));
            return done != 0;
        }
    }
}
